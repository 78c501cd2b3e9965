//! Recognises the kernels that had better run on one lane.

use super::context::Request;
use super::cost::weighted_cost;
use super::lane_count::lanes_for_own_vectors;
use crate::abi::{AccessKind, Geometry, Space, frame_offsets};
use crate::compiler::analysis::alias::Footprint;
use crate::compiler::analysis::induction::ReductionVariable;
use crate::compiler::analysis::recurrence::Recurrences;
use crate::compiler::analysis::shape::{Shape, Shapes};
use crate::compiler::analysis::slice::{depends_on, moves_with};
use crate::compiler::ir::{Access, Function, Loop, Op, Value};
use crate::compiler::plan::lanes::LaneReason;
use crate::compiler::spec::SizeClass;
use crate::compiler::tuning::{LaneTuning, Tuning};

pub fn has_large_private_objects(function: &Function, tuning: &LaneTuning) -> bool {
    frame_offsets(&function.objects, 1).last().is_some_and(|&bytes| bytes > tuning.max_private_bytes)
}

/// For a kernel that has no spin loop, and needs no lock-step.
pub fn reason_for_one_lane(function: &Function, shapes: &Shapes, request: Request) -> Option<LaneReason> {
    let tuning = &request.tuning().lanes;
    let innermost: Vec<Loop> = function.loops().filter(|&of| function.is_innermost(of)).collect();
    let all_loops = |are: fn(&Function, &Shapes, &LaneTuning, Loop) -> bool| {
        !innermost.is_empty() && innermost.iter().all(|&of| are(function, shapes, tuning, of))
    };
    if has_large_private_objects(function, tuning) {
        Some(LaneReason::LargePrivateArrays)
    } else if let Some(lanes) = request.choice.lanes {
        (lanes == 1).then_some(LaneReason::Asked)
    } else if request.spec.size_class == SizeClass::One {
        Some(LaneReason::OneWorkItem)
    } else if searches_with_stack(function, shapes, request.tuning()) {
        Some(LaneReason::OwnStacks)
    } else if !matches!(request.spec.geometry, Geometry::Flat { .. })
        || lanes_for_own_vectors(function, shapes, request.target).is_some()
    {
        None
    } else if function.accesses().any(|(_, access)| stores_long_vector(shapes, tuning, access)) {
        Some(LaneReason::LongVectors)
    } else if all_loops(walks_own_range) {
        Some(LaneReason::OwnRanges)
    } else {
        all_loops(streams_along_row).then_some(LaneReason::RowStreams)
    }
}

fn stores_long_vector(shapes: &Shapes, tuning: &LaneTuning, access: &Access) -> bool {
    access.kind == AccessKind::Store
        && access.components >= tuning.min_long_vector_components
        && access.component_bytes() <= tuning.max_long_vector_component_bytes
        && !shapes.is_uniform(access.offset)
}

/// Whether most of the work is in loops that push and pop until a work-item is done, as in backtracking or a tree walk.
/// Lanes would gather and scatter at each step, take each other's branches, and wait for the longest search.
fn searches_with_stack(function: &Function, shapes: &Shapes, tuning: &Tuning) -> bool {
    let is_search = |&of: &Loop| {
        let uses_stack = |kind| {
            let mut accesses = function.accesses_in(of.blocks()).map(|(_, access)| access);
            accesses.any(|it| (it.kind, it.space) == (kind, Space::Private) && !shapes.is_uniform(it.offset))
        };
        let mut exit_conditions = function.exiting_blocks(of).filter_map(|block| function.condition(block));
        exit_conditions.all(|it| !shapes.is_uniform(it))
            && uses_stack(AccessKind::Store)
            && uses_stack(AccessKind::Load)
            && !function.any_in(of.blocks(), Op::suspends)
    };
    let searches: Vec<Loop> = function.loops().filter(is_search).collect();
    let is_in_search = |value| searches.iter().any(|&of| function.is_in_loop(value, of));
    let searching = weighted_cost(function, &tuning.cost, |it| is_in_search(it).into());
    2 * searching > weighted_cost(function, &tuning.cost, |_| 1)
}

/// Whether a loop does little but walk a range of its own in each lane, as over a row of a sparse matrix. One lane
/// reads such a range in order, and wastes no time on lanes whose range has ended.
fn walks_own_range(function: &Function, shapes: &Shapes, tuning: &LaneTuning, of: Loop) -> bool {
    let moves = |access: &Access| moves_with(function, of, access.offset);
    let is_gather = |access: &Access| {
        access.space == Space::Global && access.kind != AccessKind::Store && shapes.of(access.offset) == Shape::Varying
    };
    let gathers = function.accesses_in(of.blocks()).filter(|&(_, access)| is_gather(access) && moves(access)).count();
    let is_counted_by_lane = |condition: Value| {
        !shapes.is_uniform(condition)
            && !depends_on(function, of, condition, |it| function.access(it).is_some_and(moves))
    };
    function.condition(of.latch()).is_some_and(is_counted_by_lane)
        && gathers >= tuning.min_gathers
        && function.size_of(of.blocks()) <= tuning.instructions_per_gather * gathers
}

/// Whether each work-item goes through consecutive elements far from the others', in iterations that don't depend on
/// each other. Across work-items those are gathers, and across iterations whole vectors.
fn streams_along_row(function: &Function, shapes: &Shapes, tuning: &LaneTuning, of: Loop) -> bool {
    let Some(block) = of.single_block() else { return false };
    let on_one_lane = Recurrences { function, shapes: &Shapes::default(), within: of };
    let prevents_vectors = |op: &Op| match op {
        Op::Access(access) => {
            !on_one_lane.of(access.offset).and_then(|it| it.step).is_some_and(|it| streams(access, it))
        }
        op => op.has_side_effect() || op.reads_launch(),
    };
    let is_far = |access: &Access| {
        shapes.of(access.offset).stride().is_none_or(|it| it.unsigned_abs() > tuning.max_near_elements * access.bytes())
    };
    let is_independent = |&phi: &Value| on_one_lane.of(phi).is_some() || ReductionVariable::at(function, phi).is_some();
    let footprints =
        || function.accesses_in([block]).filter_map(|(_, it)| Some((it.kind, Footprint::of(function, it)?)));
    let feeds_a_later_iteration = |(kind, written): (AccessKind, Footprint)| {
        kind.writes() && footprints().any(|(_, other)| other.is_beside(&written))
    };
    on_one_lane.counted_exit().is_some()
        && !footprints().any(feeds_a_later_iteration)
        && !function.any_in([block], prevents_vectors)
        && function.accesses_in([block]).any(|(_, access)| is_far(access))
        && function.phis(block).iter().all(is_independent)
}

/// Whether the iterations of an access that moves by `step` bytes make one wide access.
pub fn streams(access: &Access, step: i64) -> bool {
    let is_consecutive = access.components == 1 && step.unsigned_abs() == access.bytes();
    match access.kind {
        AccessKind::Load => step == 0 || is_consecutive,
        AccessKind::Store => is_consecutive,
        AccessKind::VolatileLoad | AccessKind::Atomic(_) => false,
    }
}
