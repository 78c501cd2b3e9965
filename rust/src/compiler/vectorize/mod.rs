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
use super::error::CompileError;
use super::legalize::{ItemFunction, canonicalize_loops};
use super::llvm::{Module, TargetMachine, Value};
use super::spec::{Candidate, Choice, SizeClass, Spec, SpecializationCandidate, Speculation};
use crate::abi::{Geometry, Layout, RuntimeCall};
use flow::Flow;
use order::Order;
use shape::Shapes;

type Analyses = (Order, Shapes, Flow);

pub struct Vectorized {
    pub layout: Layout,
    pub candidates: Vec<Candidate>,
    pub specialization_candidates: Vec<SpecializationCandidate>,
    /// Why it runs on so many lanes.
    pub reason: &'static str,
}

pub fn vectorize(
    module: &Module,
    machine: &TargetMachine,
    cpu: &Cpu,
    mut item: ItemFunction,
    spec: &Spec,
    chosen: &Choice,
) -> Result<Vectorized, CompileError> {
    let (mut geometry, (mut order, mut shapes, mut flow)) = best_geometry(item.function, spec);
    let polling = spin_loops::polling_loops(&order, spec.distinct_buffers);
    let yield_points = spin_loops::yield_points(&order, &polling, spec.distinct_buffers);
    let spins = !yield_points.is_empty();
    if spins {
        // Work-items that wait for each other's ids most often do so in their natural order.
        geometry = spec.geometry;
    }
    // Each work-item that yields needs private memory of its own.
    if spins && spec.size_class != SizeClass::One && !lanes::has_large_private_objects(&item) {
        spin_loops::insert_yields(module, &yield_points);
        if matches!(geometry, Geometry::Flat { .. }) {
            geometry = Geometry::Groups { lane_dimension: 0 };
        }
    }
    let spec = &Spec { geometry, ..spec.clone() };
    let across_lanes = |function| analyse(function, Shapes::across_lanes(geometry));
    let may_compete = may_compete(&item, spec);
    let telling_fields =
        if may_compete && chosen.constants.is_empty() { telling::telling_fields(&order, &shapes) } else { Vec::new() };
    let single = lanes::reason_for_one(&order, &shapes, &item, spec, chosen.lanes, spins);
    if single.is_none() && unroll::mark_row_walks(&order, &shapes) {
        item.across_passes(|| {
            module.run_passes(
                "function(loop-unroll<O1;no-partial;no-peeling;no-runtime>,early-cse,simplifycfg)",
                machine,
            )?;
            canonicalize_loops(module, machine)
        })?;
        (order, shapes, flow) = across_lanes(item.function);
    }
    if single.is_none() && merge::merge_neighbours(module, item.function, &shapes, spec.distinct_buffers) {
        item.across_passes(|| module.run_passes("function(dce)", machine))?;
        (order, shapes, flow) = across_lanes(item.function);
    }
    let in_bands = single.is_none() && direction::reuses_across_rows(&order, &shapes, geometry);
    interleave::interleave_private_objects(module, &order, &mut item.objects);
    let choice = lanes::choose(&order, &shapes, cpu, spec, chosen.lanes, single);
    if choice.lanes == 1 {
        (order, shapes, flow) = analyse(item.function, Shapes::on_one_lane());
    }
    // Whoever a kernel waits for may first want to see its updates.
    let accumulators = if spec.distinct_buffers && polling.is_empty() {
        accumulators::accumulators(&order, &item.objects)
    } else {
        Vec::new()
    };
    let (lanes, shortcut) = (choice.lanes, shortcut::plan(&order, &shapes, &item.objects, chosen.speculation));
    let lacks_shortcut = shortcut.is_some() && chosen.speculation == Speculation::Never;
    let rivals = lacks_shortcut
        .then_some(Candidate::Speculation)
        .into_iter()
        .chain(choice.rivals.into_iter().map(Candidate::Lanes));
    let plan = emit::Plan {
        order: &order,
        flow: &flow,
        shapes: &shapes,
        shortcut: shortcut.as_ref().filter(|_| !lacks_shortcut),
        in_bands,
        item: &item,
        accumulators: &accumulators,
        cpu,
        spec,
        lanes,
    };
    let emit::Needs { sites, frame_bytes, has_barriers, spill_bytes } = emit::emit(module, machine, plan)?;
    let layout = Layout {
        lanes,
        reductions: accumulators,
        geometry,
        objects: item.objects,
        runtime_calls: item.runtime_calls,
        sites,
        frame_bytes,
        has_barriers,
        spill_bytes,
    };
    let candidates = rivals.filter(|_| may_compete).collect();
    Ok(Vectorized { layout, candidates, specialization_candidates: telling_fields, reason: choice.reason })
}

/// Two codes can share a launch if neither prints or stops it.
fn may_compete(item: &ItemFunction, spec: &Spec) -> bool {
    !spec.interruptible
        && item.runtime_calls.iter().all(|notice| !matches!(notice, RuntimeCall::Print(_) | RuntimeCall::Trap))
}

/// Another geometry must clearly beat the launch's own, since the estimate is rough.
fn best_geometry(function: Value, spec: &Spec) -> (Geometry, Analyses) {
    let weigh = |geometry| {
        let analyses = analyse(function, Shapes::across_lanes(geometry));
        (direction::access_cost(&analyses.0, &analyses.1), (geometry, analyses))
    };
    let (own_cost, own) = weigh(spec.geometry);
    // A cost of 0 is that of a dimension which the kernel's accesses ignore.
    let better = direction::alternatives(spec).map(weigh).filter(|&(cost, _)| cost > 0 && 3 * cost < 2 * own_cost);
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
