//! Runs work-items in SIMD lanes.
//!
//! The analyses ([`order`], [`flow`], [`shape`], [`progression`], [`direction`], [`lanes`]) only read the item
//! function, and [`unroll`] and [`merge`] use them to widen its accesses. [`emit`] then writes a new function, with the
//! loops over work-items around it. One lane is the same path with every value uniform.

mod bounds;
mod direction;
mod emit;
mod flow;
mod interleave;
mod lanes;
mod linear;
mod loop_kinds;
mod merge;
mod order;
mod progression;
mod shape;
mod unroll;

use super::cpu::Cpu;
use super::layout::{Geometry, Layout};
use super::llvm::{Module, TargetMachine, Value};
use super::middle::{ItemFunction, structure};
use super::variant::Variant;
use flow::Flow;
use order::Order;
use shape::Shapes;

/// Returns the layout of the new function, and the reason for its number of lanes.
pub fn vectorize(
    module: &Module,
    machine: &TargetMachine,
    cpu: &Cpu,
    mut item: ItemFunction,
    variant: &Variant,
) -> Result<(Layout, &'static str), String> {
    let variant = &Variant { geometry: best_geometry(item.function, variant), ..variant.clone() };
    let across_lanes = || analyse(item.function, Shapes::across_lanes(variant.geometry));
    let (mut order, mut shapes, mut flow) = across_lanes();
    let single = lanes::reason_for_one(&order, &shapes, &item, variant);
    if single.is_none() && unroll::mark_row_walks(&order, &shapes) {
        module
            .run_passes("function(loop-unroll<O1;no-partial;no-peeling;no-runtime>,early-cse,simplifycfg)", machine)?;
        structure(module, machine, item.function)?;
        (order, shapes, flow) = across_lanes();
    }
    if single.is_none() && merge::merge_neighbours(module, item.function, &shapes, variant.distinct_buffers) {
        module.run_passes("function(dce)", machine)?;
        (order, shapes, flow) = across_lanes();
    }
    interleave::interleave_private_objects(module, &order, &mut item.objects);
    let choice = lanes::choose(&order, &shapes, &item, cpu, variant, single);
    if choice.lanes == 1 {
        (order, shapes, flow) = analyse(item.function, Shapes::on_one_lane());
    }
    let plan =
        emit::Plan { order: &order, flow: &flow, shapes: &shapes, item: &item, cpu, variant, lanes: choice.lanes };
    Ok((Layout { rival_lanes: choice.rivals, ..emit::emit(module, machine, plan)? }, choice.reason))
}

/// Another geometry must clearly beat the launch's own, since the estimate is rough.
fn best_geometry(function: Value, variant: &Variant) -> Geometry {
    let cost = |geometry| {
        let (order, shapes, _) = analyse(function, Shapes::across_lanes(geometry));
        direction::access_cost(&order, &shapes)
    };
    // A cost of 0 is that of a dimension which the kernel's accesses ignore.
    let costs = direction::alternatives(variant).map(|other| (cost(other), other)).filter(|&(cost, _)| cost > 0);
    let best = costs.min_by_key(|&(cost, _)| cost);
    best.filter(|&(least, _)| 3 * least < 2 * cost(variant.geometry)).map_or(variant.geometry, |(_, other)| other)
}

/// A branch on a varying value makes lanes wait, and lanes that wait make phis vary.
fn analyse(function: Value, mut shapes: Shapes) -> (Order, Shapes, Flow) {
    let order = Order::new(function);
    let mut flow = Flow::new(&order);
    loop {
        shapes.propagate(&order, &flow);
        if !flow.propagate(&order, &shapes) {
            flow.finish(&order, &shapes);
            return (order, shapes, flow);
        }
    }
}
