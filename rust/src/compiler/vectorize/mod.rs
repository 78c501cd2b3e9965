//! Runs work-items in SIMD lanes.
//!
//! The analyses ([`order`], [`flow`], [`shape`] and those built on them) only read the item function, and [`unroll`]
//! and [`merge`] use them to widen its accesses. [`emit`] then writes a new function, with the loops over work-items
//! around it, and perhaps a [`shortcut`]. One lane is the same path with every value uniform.

mod accumulators;
mod bets;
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
mod retry;
mod shape;
mod shortcut;
mod spin_loops;
mod telling;
mod unroll;

use super::cpu::Cpu;
use super::layout::{Geometry, Layout, Notice, Rival};
use super::llvm::{Module, TargetMachine, Value};
use super::middle::{ItemFunction, structure};
use super::variant::{Copying, Crowd, Variant};
use flow::Flow;
use order::Order;
use shape::Shapes;

type Analyses = (Order, Shapes, Flow);

/// Returns the layout of the new function, and the reason for its number of lanes.
pub fn vectorize(
    module: &Module,
    machine: &TargetMachine,
    cpu: &Cpu,
    mut item: ItemFunction,
    variant: &Variant,
) -> Result<(Layout, &'static str), String> {
    let (mut geometry, (mut order, mut shapes, mut flow)) = best_geometry(item.function, variant);
    let polling = spin_loops::polling_loops(&order, variant.distinct_buffers);
    let yield_points = spin_loops::yield_points(&order, &polling, variant.distinct_buffers);
    let spins = !yield_points.is_empty();
    if spins {
        // Work-items that wait for each other's ids most often do so in their natural order.
        geometry = variant.geometry;
    }
    // Each work-item that yields needs private memory of its own.
    if spins && variant.crowd != Crowd::One && !lanes::has_large_private_objects(&item) {
        spin_loops::insert_yields(module, &yield_points);
        if matches!(geometry, Geometry::Flat { .. }) {
            geometry = Geometry::Groups { lane_dimension: 0 };
        }
    }
    let variant = &Variant { geometry, ..variant.clone() };
    let across_lanes = || analyse(item.function, Shapes::across_lanes(geometry));
    let may_compete = may_compete(&item, variant);
    let telling_fields =
        if may_compete && variant.pins.is_empty() { telling::telling_fields(&order, &shapes) } else { Vec::new() };
    let single = lanes::reason_for_one(&order, &shapes, &item, variant, spins);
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
    let in_bands = single.is_none() && direction::reuses_across_rows(&order, &shapes, geometry);
    interleave::interleave_private_objects(module, &order, &mut item.objects);
    let choice = lanes::choose(&order, &shapes, cpu, variant, single);
    if choice.lanes == 1 {
        (order, shapes, flow) = analyse(item.function, Shapes::on_one_lane());
    }
    // Whoever a kernel waits for may first want to see its updates.
    let accumulators = if variant.distinct_buffers && polling.is_empty() {
        accumulators::accumulators(&order, &item.objects)
    } else {
        Vec::new()
    };
    let (lanes, shortcut) = (choice.lanes, shortcut::plan(&order, &shapes, &item.objects, variant.shortcut));
    let lacks_shortcut = shortcut.is_some() && variant.shortcut == Copying::Never;
    let rivals =
        lacks_shortcut.then_some(Rival::Shortcut).into_iter().chain(choice.rivals.into_iter().map(Rival::Lanes));
    let plan = emit::Plan {
        order: &order,
        flow: &flow,
        shapes: &shapes,
        shortcut: shortcut.as_ref().filter(|_| !lacks_shortcut),
        in_bands,
        item: &item,
        accumulators: &accumulators,
        cpu,
        variant,
        lanes,
    };
    let emit::Needs { sites, frame_bytes, has_barriers, exchange_bytes } = emit::emit(module, machine, plan)?;
    let layout = Layout {
        lanes,
        rivals: rivals.filter(|_| may_compete).collect(),
        telling_fields,
        accumulators,
        geometry,
        objects: item.objects,
        notices: item.notices,
        sites,
        frame_bytes,
        has_barriers,
        exchange_bytes,
    };
    Ok((layout, choice.reason))
}

/// Two codes can share a launch if neither prints or stops it.
fn may_compete(item: &ItemFunction, variant: &Variant) -> bool {
    !variant.interruptible && item.notices.iter().all(|notice| !matches!(notice, Notice::Print(_) | Notice::Trap))
}

/// Another geometry must clearly beat the launch's own, since the estimate is rough.
fn best_geometry(function: Value, variant: &Variant) -> (Geometry, Analyses) {
    let weigh = |geometry| {
        let analyses = analyse(function, Shapes::across_lanes(geometry));
        (direction::access_cost(&analyses.0, &analyses.1), (geometry, analyses))
    };
    let (own_cost, own) = weigh(variant.geometry);
    // A cost of 0 is that of a dimension which the kernel's accesses ignore.
    let better = direction::alternatives(variant).map(weigh).filter(|&(cost, _)| cost > 0 && 3 * cost < 2 * own_cost);
    better.min_by_key(|&(cost, _)| cost).map_or(own, |(_, other)| other)
}

fn analyse(function: Value, mut shapes: Shapes) -> Analyses {
    let order = Order::new(function);
    let flow = propagate(&order, &mut shapes);
    (order, shapes, flow)
}

/// A branch on a varying value makes lanes wait, and lanes that wait make phis vary.
fn propagate(order: &Order, shapes: &mut Shapes) -> Flow {
    let mut flow = Flow::new(order);
    loop {
        shapes.propagate(order, &flow);
        if !flow.propagate(order, shapes) {
            flow.finish(order, shapes);
            return flow;
        }
    }
}
