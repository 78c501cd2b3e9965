//! Chooses how many work-items run at once, and which other numbers the autotuner should try.

use super::context::Request;
use crate::abi::{AccessKind, AtomicKind, Geometry, MAX_LANES};
use crate::compiler::analysis::divergence::Divergence;
use crate::compiler::analysis::shape::{Shape, Shapes};
use crate::compiler::ir::{Function, Loop, Op, Value};
use crate::compiler::plan::lanes::LaneReason;
use crate::compiler::spec::SizeClass;
use crate::compiler::target::Target;

const COMPARE_AND_SWAP: AccessKind = AccessKind::Atomic(AtomicKind::CompareSwap);

pub struct LaneCount {
    pub lanes: u64,
    pub reason: LaneReason,
    /// Other numbers that may be faster on some data, the most promising first.
    pub alternatives: Vec<u64>,
}

pub fn choose_lanes(
    function: &Function,
    divergence: &Divergence,
    request: Request,
    geometry: Geometry,
    one_lane: Option<LaneReason>,
) -> LaneCount {
    let asked = request.choice.lanes;
    let (many, reason) = match asked {
        Some(lanes) => (u64::from(lanes).next_power_of_two().min(MAX_LANES), LaneReason::Asked),
        None => best_vector(function, &divergence.shapes, request, geometry),
    };
    let modest = request.tuning().lanes.modest_launch_vectors * request.target.native_lanes();
    let is_modest = asked.is_none() && request.spec.size_class == SizeClass::Modest;
    let (lanes, reason) = match one_lane {
        Some(reason) => (1, reason),
        None if is_modest && many > modest => (modest, LaneReason::SmallLaunch),
        None => (many, reason),
    };
    let alternatives = match one_lane {
        _ if asked.is_some() || !matches!(geometry, Geometry::Flat { .. }) => Vec::new(),
        Some(reason) => reason.is_guess().then_some(many).into_iter().collect(),
        None => {
            let narrower = narrower_alternatives(function, divergence, request.target).filter(|&it| it < lanes);
            narrower.chain((many > lanes).then_some(many)).collect()
        }
    };
    LaneCount { lanes, reason, alternatives }
}

/// Lanes that wait for each other, or that take turns, gain or lose according to the data.
fn narrower_alternatives(function: &Function, divergence: &Divergence, target: &Target) -> impl Iterator<Item = u64> {
    let shapes = &divergence.shapes;
    let is_serial = |value: Value| match *function.op(value) {
        Op::Access(ref access) => shapes.of(access.offset) == Shape::Varying || access.kind == COMPARE_AND_SWAP,
        Op::Binary(op, _, divisor) if op.is_division() && !shapes.of(value).is_exact() => {
            function.ty(value).bits() > 32 || !function.is_constant(divisor)
        }
        _ => false,
    };
    let takes_turns = function.instructions_in(function.hot_blocks()).any(is_serial);
    let waits =
        hot_loops(function).any(|of| function.exiting_blocks(of).any(|it| divergence.is_divergent(function, it)));
    takes_turns.then_some(1).into_iter().chain((takes_turns || waits).then(|| target.native_lanes()))
}

fn hot_loops(function: &Function) -> impl Iterator<Item = Loop> {
    function.loops().filter(|of| !function.is_cold(of.header))
}

fn best_vector(function: &Function, shapes: &Shapes, request: Request, geometry: Geometry) -> (u64, LaneReason) {
    let (spec, native) = (request.spec, request.target.native_lanes());
    let max = match (geometry, spec.local_size) {
        (Geometry::Flat { .. }, _) if matches!(spec.size_class, SizeClass::Modest | SizeClass::Many) => MAX_LANES,
        (Geometry::Flat { .. }, _) | (_, None) => native,
        (_, Some(local)) => {
            let row = geometry.group_extent(local)[0] as u64;
            if row < native { row.next_power_of_two() } else { native.max(1 << row.trailing_zeros()) }
        }
    };
    match native * machine_vectors(function, shapes, request.target) {
        wanted if max < wanted => (max, LaneReason::ShortRows),
        wanted if wanted > native => (wanted, LaneReason::HidesLatency),
        _ => (native, LaneReason::OneMachineVector),
    }
}

/// More vectors hide latency and share the scalar work, until they no longer fit the registers.
fn machine_vectors(function: &Function, shapes: &Shapes, target: &Target) -> u64 {
    let (tuning, registers) = (&target.tuning.lanes, target.vector_registers);
    // The registers that a value takes for each machine vector of lanes.
    let words = |value: Value| match shapes.of(value).is_exact() {
        true => 0,
        false => u64::from(function.ty(value).bits().div_ceil(32)),
    };
    let size: u64 = function.instructions().map(words).sum();
    let spread = function.accesses().filter(|(_, access)| !shapes.is_uniform(access.offset));
    let widest_access = spread.map(|(_, access)| access.bytes().div_ceil(4)).max().unwrap_or(0);
    let carried = hot_loops(function).map(|of| function.phis(of.header).iter().copied().map(words).sum::<u64>()).max();

    // Of the lanes that retry a compare-and-swap on one address, one succeeds in each round.
    let contends = function.accesses().any(|(_, it)| it.kind == COMPARE_AND_SWAP && shapes.is_uniform(it.offset));
    let would_spill = carried.is_some_and(|words| words + tuning.spare_registers_doubled > registers)
        || tuning.registers_per_accessed_word * widest_access > registers;
    if contends || would_spill || size > tuning.max_doubled_instructions {
        return 1;
    }
    let has_light_loops = carried.is_some_and(|words| 4 * (words + tuning.spare_registers_quadrupled) <= registers);
    let has_wide_phi = function.instructions().any(|it| function.op(it).is_phi() && words(it) > 1);
    if has_light_loops && !has_wide_phi && size <= tuning.max_quadrupled_instructions { 4 } else { 2 }
}
