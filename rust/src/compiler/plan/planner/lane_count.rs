//! Chooses how many work-items run at once, and which other numbers the autotuner should try.

use super::context::Request;
use super::cost::weighted_cost;
use super::lock_step::LockStep;
use super::objects::lazily_cleared;
use super::packs::plan_packs;
use crate::abi::{AccessKind, AtomicKind, Geometry, MAX_LANES, Space, Storage};
use crate::compiler::analysis::divergence::Divergence;
use crate::compiler::analysis::shape::{Shape, Shapes};
use crate::compiler::ir::{Access, Function, Loop, Op, Value};
use crate::compiler::plan::lanes::LaneReason;
use crate::compiler::plan::packs::Packs;
use crate::compiler::spec::{Candidate, SizeClass};
use crate::compiler::target::Target;
use crate::compiler::tuning::Tuning;
use itertools::Itertools;

const COMPARE_AND_SWAP: AccessKind = AccessKind::Atomic(AtomicKind::CompareSwap);

pub struct LaneCount {
    pub lanes: u64,
    pub reason: LaneReason,
    /// Other numbers that may be faster on some data, the most promising first.
    pub alternatives: Vec<Candidate>,
}

pub fn choose_lanes(
    function: &Function,
    divergence: &Divergence,
    request: Request,
    geometry: Geometry,
    one_lane: Option<LaneReason>,
    lock_step: Option<LockStep>,
) -> LaneCount {
    if let Some(lock_step) = lock_step {
        let (lanes, reason) = one_lane.map_or_else(|| lock_step.lanes(request), |reason| (1, reason));
        return LaneCount { lanes, reason, alternatives: Vec::new() };
    }
    if let Some(asked) = request.choice.lanes {
        let many = (u64::from(asked).next_power_of_two().min(MAX_LANES), LaneReason::Asked);
        let (lanes, reason) = one_lane.map_or(many, |reason| (1, reason));
        return LaneCount { lanes, reason, alternatives: Vec::new() };
    }
    let max = max_lanes(request, geometry);
    let (many, reason) = best_vector(function, divergence, request.target, max);
    if let Some(reason) = one_lane {
        let vectors =
            [many.min(request.target.native_lanes()), many].into_iter().filter(|&it| reason.is_guess() && it > 1);
        let alternatives = vectors.dedup().map(as_candidate).collect();
        return LaneCount { lanes: 1, reason, alternatives };
    }
    let limit = limit_for_first_code(function, &divergence.shapes, request).filter(|&(limit, _)| limit < many);
    let (lanes, reason) = limit.unwrap_or((many, reason));

    // These estimates are rough, so the neighbouring numbers are worth a try.
    let is_rough = matches!(reason, LaneReason::OwnVectors | LaneReason::PrivateTables);
    let neighbours = [lanes / 2, 2 * lanes].into_iter().filter(|_| is_rough);
    let narrower = narrower_alternatives(function, divergence, request.target).collect_vec();
    // Whatever the kernel, vectorizing must not lose to scalar code for long.
    let scalar = if narrower.is_empty() && !is_rough { Candidate::LastResort } else { Candidate::Lanes(1) };
    // A gather's latency may be worth hiding even where the registers run out, and any latency where there are many.
    let has_room = request.target.vector_registers >= request.tuning().lanes.min_registers_to_try_doubling;
    let wider = [if narrower.is_empty() && !has_room { many.min(2 * lanes) } else { 2 * lanes }, many];
    let alternatives = neighbours.chain(wider).chain(narrower.into_iter().filter(|&it| it < lanes));
    let alternatives = alternatives.filter(|it| (1..=max).contains(it)).map(as_candidate).chain([scalar]);
    LaneCount {
        lanes,
        reason,
        alternatives: alternatives.filter(|it| it.lanes() != Some(lanes as u32)).unique_by(|it| it.lanes()).collect(),
    }
}

fn as_candidate(lanes: u64) -> Candidate {
    Candidate::Lanes(lanes as u32)
}

/// More lanes than this are left to the autotuner, since they may never repay the time that they take to compile.
fn limit_for_first_code(function: &Function, shapes: &Shapes, request: Request) -> Option<(u64, LaneReason)> {
    let tuning = request.tuning();
    let gathers = |block| function.accesses_in([block]).any(|(_, it)| is_scattered(shapes, tuning, it));
    let inner_loops = hot_loops(function).filter(|&of| function.is_innermost(of));
    let modest = tuning.lanes.modest_launch_vectors * request.target.native_lanes();
    let limits = [
        (request.spec.size_class == SizeClass::Modest).then_some((modest, LaneReason::SmallLaunch)),
        function.hot_blocks().any(gathers).then_some((tuning.lanes.max_first_gathering_lanes, LaneReason::Gathers)),
        inner_loops
            .flat_map(|of| of.blocks())
            .any(|it| !function.is_cold(it) && gathers(it))
            .then_some((request.target.native_lanes(), LaneReason::Gathers)),
    ];
    limits.into_iter().flatten().min_by_key(|&(lanes, _)| lanes)
}

/// Lanes that wait for each other, or that take turns, gain or lose according to the data.
fn narrower_alternatives(function: &Function, divergence: &Divergence, target: &Target) -> impl Iterator<Item = u64> {
    let shapes = &divergence.shapes;
    let is_serial = |value: Value| match *function.op(value) {
        Op::Access(ref access) => is_scattered(shapes, &target.tuning, access) || access.kind == COMPARE_AND_SWAP,
        Op::Binary(op, _, divisor) if op.is_division() && !shapes.of(value).is_exact() => {
            function.ty(value).bits() > 32 || !function.is_constant(divisor)
        }
        _ => false,
    };
    let takes_turns = function.instructions_in(function.hot_blocks()).any(is_serial);
    let waits =
        hot_loops(function).any(|of| function.exiting_blocks(of).any(|it| divergence.is_divergent(function, it)));
    let native = target.native_lanes();
    let alternatives = [(1, takes_turns && waits), (native, takes_turns || waits), (native / 2, takes_turns)];
    alternatives.into_iter().filter_map(|(lanes, may_win)| may_win.then_some(lanes))
}

/// Whether each lane needs a load or a store of its own.
fn is_scattered(shapes: &Shapes, tuning: &Tuning, access: &Access) -> bool {
    let is_near = |stride: i64| stride.unsigned_abs() <= tuning.cost.max_strided_elements * access.bytes();
    !shapes.of(access.offset).stride().is_some_and(is_near)
}

fn hot_loops(function: &Function) -> impl Iterator<Item = Loop> {
    function.loops().filter(|of| !function.is_cold(of.header))
}

/// Any more would leave too many lanes without a work-item.
fn max_lanes(request: Request, geometry: Geometry) -> u64 {
    let (spec, native) = (request.spec, request.target.native_lanes());
    match (geometry, spec.local_size) {
        (Geometry::Flat { .. }, _) if !matches!(spec.size_class, SizeClass::One | SizeClass::Few) => MAX_LANES,
        (Geometry::Flat { .. }, _) | (_, None) => native,
        (_, Some(local)) => {
            let row = geometry.group_extent(local)[0] as u64;
            if row < native { row.next_power_of_two() } else { native.max(1 << row.trailing_zeros()).min(MAX_LANES) }
        }
    }
}

fn best_vector(function: &Function, divergence: &Divergence, target: &Target, max: u64) -> (u64, LaneReason) {
    let (shapes, native) = (&divergence.shapes, target.native_lanes());
    let by_registers = match lanes_for_own_vectors(function, shapes, target) {
        Some(lanes) => (lanes, LaneReason::OwnVectors),
        None => match native * machine_vectors(function, shapes, target) {
            lanes if lanes > native => (lanes, LaneReason::HidesLatency),
            lanes => (lanes, LaneReason::OneMachineVector),
        },
    };
    let limits = [
        by_registers,
        (max, LaneReason::ShortRows),
        (lanes_for_private_tables(function, divergence, target), LaneReason::PrivateTables),
    ];
    limits.into_iter().min_by_key(|&(lanes, _)| lanes).expect("a limit")
}

/// For a kernel that mostly computes on packs.
pub fn lanes_for_own_vectors(function: &Function, shapes: &Shapes, target: &Target) -> Option<u64> {
    let tuning = &target.tuning;
    let bits = |value: Value| if shapes.of(value).is_exact() { 0 } else { u64::from(function.ty(value).bits()) };
    // Offsets are left out, since most never become vectors.
    let is_work = |it: Value| shapes.of(it) == Shape::Varying && bits(it) > 0;
    let widest_pack = |lanes: u64, min_percent: u64| {
        let Packs { by_leader, places, .. } = plan_packs(function, shapes, target, lanes);
        let widest = places.iter().map(|(&member, (leader, _))| by_leader[leader].size * bits(member)).max()?;
        let all = weighted_cost(function, &tuning.cost, |it| is_work(it).into());
        let packed = weighted_cost(function, &tuning.cost, |it| (is_work(it) && places.contains_key(&it)).into());
        (widest > 0 && 100 * packed >= min_percent * all).then_some(widest)
    };
    // Lanes that fill a register gain nothing from packs in mere arithmetic. But each component then has instructions
    // of its own, and those of a long kernel overflow the code cache.
    let words = function.instructions().filter(|&it| is_work(it)).map(|it| words_of(function, shapes, it));
    let is_long = words.sum::<u64>() > tuning.lanes.max_unpacked_instructions;
    let (registers, widest) = match is_long.then(|| widest_pack(1, tuning.lanes.min_long_packed_percent)).flatten() {
        Some(widest) => (1, widest),
        None => (tuning.lanes.max_pack_registers, widest_pack(target.native_lanes(), tuning.lanes.min_packed_percent)?),
    };
    let carried = hot_loops(function).map(|of| function.phis(of.header).iter().copied().map(bits).sum::<u64>()).max();
    let room = target.vector_registers * target.vector_bits * tuning.lanes.max_carried_percent / 100;
    let lanes = (registers * target.vector_bits / widest).min(room / carried.unwrap_or(0).max(1));
    Some(1 << lanes.clamp(1, MAX_LANES).ilog2())
}

/// Each lane reads its own table at random, so all of those should stay in the cache.
fn lanes_for_private_tables(function: &Function, divergence: &Divergence, target: &Target) -> u64 {
    let lazy = lazily_cleared(function, &target.tuning.memory);
    let is_lookup = |it: &&Access| {
        it.space == Space::Private
            && !divergence.shapes.is_uniform(it.offset)
            && !divergence.uniform_objects.is_object_of(function, it)
    };
    let lookups = function.accesses_in(function.hot_blocks()).map(|(_, access)| access).filter(is_lookup);
    let tables = lookups
        .filter_map(|it| function.known_object(it))
        .unique()
        .filter(|&it| lazy.iter().all(|lazy| lazy.object != it));
    let bytes =
        |index: usize| if let Storage::Private { bytes, .. } = function.objects[index].storage { bytes } else { 0 };
    let lanes = target.data_cache_bytes / tables.map(bytes).sum::<u64>().max(1);
    1 << lanes.clamp(target.tuning.lanes.min_private_table_lanes, MAX_LANES).ilog2()
}

/// Such accesses hit the cache, and cost as much for an inactive lane as for any.
fn mostly_gathers_scratch(function: &Function, shapes: &Shapes, tuning: &Tuning) -> bool {
    let is_gather = |access: &Access| match access.space {
        Space::Global => false,
        Space::Local => is_scattered(shapes, tuning, access),
        Space::Private => !shapes.is_uniform(access.offset),
    };
    let gather_cost = |it| if function.access(it).is_some_and(is_gather) { tuning.cost.per_lane_access } else { 0 };
    let gathers = weighted_cost(function, &tuning.cost, gather_cost);
    let others = weighted_cost(function, &tuning.cost, |it| (shapes.of(it) == Shape::Varying).into());
    gathers > 0 && 100 * gathers >= tuning.lanes.min_scratch_gather_percent * (gathers + others)
}

/// The registers that a value takes for each machine vector of lanes.
fn words_of(function: &Function, shapes: &Shapes, value: Value) -> u64 {
    if shapes.of(value).is_exact() { 0 } else { function.ty(value).bits().div_ceil(32).into() }
}

/// More vectors hide latency and share the scalar work, until they no longer fit the registers.
fn machine_vectors(function: &Function, shapes: &Shapes, target: &Target) -> u64 {
    let (tuning, registers) = (&target.tuning.lanes, target.vector_registers);
    let words = |value: Value| words_of(function, shapes, value);
    let size: u64 = function.instructions().map(words).sum();
    let spread = function.accesses().filter(|(_, access)| !shapes.is_uniform(access.offset));
    let widest_access = spread.map(|(_, access)| access.bytes().div_ceil(4)).max().unwrap_or(0);
    let carried = hot_loops(function).map(|of| function.phis(of.header).iter().copied().map(words).sum::<u64>()).max();

    // Of the lanes that retry a compare-and-swap on one address, one succeeds in each round.
    let contends = function.accesses().any(|(_, it)| it.kind == COMPARE_AND_SWAP && shapes.is_uniform(it.offset));
    let would_spill = carried.is_some_and(|words| words + tuning.spare_registers_doubled > registers)
        || tuning.registers_per_accessed_word * widest_access > registers;
    if contends
        || would_spill
        || mostly_gathers_scratch(function, shapes, &target.tuning)
        || size > tuning.max_doubled_instructions
    {
        return 1;
    }
    let has_light_loops = carried.is_some_and(|words| 4 * (words + tuning.spare_registers_quadrupled) <= registers);
    let has_wide_phi = function.instructions().any(|it| function.op(it).is_phi() && words(it) > 1);
    if has_light_loops && !has_wide_phi && size <= tuning.max_quadrupled_instructions { 4 } else { 2 }
}
