//! Runs work-items in SIMD lanes.
//!
//! The analyses ([`order`], [`flow`], [`shape`], [`lanes`]) only read the item function. [`emit`] then writes a
//! new function, with the loops over work-items around it. One lane is the same path with every value uniform.

mod bounds;
mod emit;
mod flow;
mod lanes;
mod order;
mod shape;

use super::cpu::Cpu;
use super::layout::Layout;
use super::llvm::{Module, TargetMachine};
use super::middle::ItemFunction;
use super::variant::Variant;
use flow::Flow;
use order::Order;
use shape::Shapes;

/// Returns the layout of the new function, and the reason for its number of lanes.
pub fn vectorize(
    module: &Module,
    machine: &TargetMachine,
    cpu: &Cpu,
    item: ItemFunction,
    variant: &Variant,
) -> Result<(Layout, &'static str), String> {
    let order = Order::new(item.function);
    let (mut shapes, mut flow) = analyse(&order, Shapes::across_lanes(variant.geometry));
    let choice = lanes::choose(&order, &shapes, &item, cpu, variant);
    if choice.lanes == 1 {
        (shapes, flow) = analyse(&order, Shapes::on_one_lane());
    }
    let plan =
        emit::Plan { order: &order, flow: &flow, shapes: &shapes, item: &item, cpu, variant, lanes: choice.lanes };
    Ok((emit::emit(module, machine, plan)?, choice.reason))
}

/// A branch on a varying value makes lanes wait, and lanes that wait make phis vary.
fn analyse(order: &Order, mut shapes: Shapes) -> (Shapes, Flow) {
    let mut flow = Flow::new(order);
    loop {
        shapes.propagate(order, &flow);
        if !flow.propagate(order, &shapes) {
            flow.finish(order, &shapes);
            return (shapes, flow);
        }
    }
}
