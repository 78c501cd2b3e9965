//! Puts the plan together.

use super::context::{Request, VersionContext};
use super::filter::plan_filter;
use super::geometry::reuses_across_rows;
use super::lane_count::{LaneCount, choose_lanes};
use super::objects::{lay_out_objects, lazily_cleared, privatizable_reductions};
use super::packs::plan_packs;
use super::speculation::speculate;
use super::strategy::Strategy;
use super::stretches::has_stretches;
use super::version::plan_version;
use crate::abi::RuntimeCall;
use crate::compiler::analysis::divergence::Divergence;
use crate::compiler::ir::{Function, Op};
use crate::compiler::plan::kernel::{BackOff, Coroutines, Plan, Speculative};
use crate::compiler::spec::{Candidate, Speculation};
use rustc_hash::FxHashSet;

pub fn make_plan(function: &Function, request: Request, strategy: Strategy) -> Plan {
    let (spec, tuning) = (request.spec, request.tuning());
    let Strategy { geometry, one_lane, lock_step, divergence, specialization_candidates, jam, unit_rows, .. } =
        strategy;
    let is_tiled =
        jam.is_some() || one_lane.is_none() && reuses_across_rows(function, &divergence.shapes, geometry, &tuning.cost);
    let LaneCount { lanes, reason, alternatives } =
        choose_lanes(function, &divergence, request, geometry, one_lane, lock_step);
    let on_one_lane = (lanes == 1).then(|| Divergence::new(function, None));
    let (across_lanes, divergence) = (&divergence, on_one_lane.as_ref().unwrap_or(&divergence));

    let objects = lay_out_objects(function, &divergence.uniform_objects);
    // Whoever a kernel waits for may first want to see its updates.
    let may_privatize = spec.distinct_buffers && !strategy.has_polling_loop;
    let reductions = if may_privatize { privatizable_reductions(function) } else { Vec::new() };
    let writes = function.accesses().filter(|(_, access)| access.kind.writes() && !spec.safety.is_strict());
    let written_objects = writes.map(|(_, access)| access.object).collect();
    let packs = |divergence: &Divergence| plan_packs(function, &divergence.shapes, request.target, lanes);
    let general = VersionContext {
        function,
        request,
        geometry,
        lanes,
        is_tiled,
        jam: jam.as_ref(),
        objects: &objects,
        reductions: &reductions,
        written_objects: &written_objects,
        divergence,
        packs: &packs(divergence),
        may_bail_out: &FxHashSet::default(),
        known_ahead: None,
    };

    // The first code of a kernel only suggests speculation, which about doubles the time to compile it. Where one lane
    // is chosen for its speed, that time is short and the checks are much of the work.
    let assumptions = speculate(function, divergence, request, has_stretches(function, geometry, lanes, is_tiled));
    let speculates = request.choice.speculation != Speculation::Never || reason.is_guess();
    let speculative = assumptions.as_ref().filter(|_| speculates).map(|it| Speculative {
        version: plan_version(VersionContext {
            divergence: &it.divergence,
            packs: &packs(&it.divergence),
            may_bail_out: &it.may_bail_out,
            known_ahead: it.known_ahead.as_ref(),
            ..general
        }),
        known_ahead: it.known_ahead.clone(),
        // On one lane there are no guards, only checks, and a vector that fails one is slow anyway.
        back_off: (lanes > 1).then_some(BackOff {
            penalty_per_bailout: tuning.speculation.penalty_per_bailout,
            max_penalty: tuning.speculation.max_penalty,
        }),
    });
    let speculation =
        ((assumptions.is_some() || unit_rows > 1 && jam.is_none()) && !speculates).then_some(Candidate::Speculation);
    let candidates = speculation.into_iter().chain(alternatives);

    let has = |test: fn(&Op) -> bool| function.any_in(function.blocks(), test);
    // Lanes in lock-step are all at a barrier at once, so a group that is one vector has no one to wait for.
    let is_one_vector = spec
        .local_size
        .map(|local| geometry.group_extent(local))
        .is_some_and(|it| matches!(it, [row, 1, 1] if row as u64 <= lanes));
    let checks_barriers = spec.safety.is_strict();
    let takes_turns = has(Op::suspends) && (checks_barriers || !is_one_vector);
    // Steps come before yields, so a loop that went round without yielding would keep the turn.
    let spins_per_yield = if has(|op| matches!(op, Op::Step)) { 1 } else { tuning.spins_per_yield };
    Plan {
        general: plan_version(general),
        speculative,
        filter: plan_filter(general, across_lanes),
        geometry,
        local_size: spec.local_size,
        tile_rows: is_tiled.then_some(tuning.loops.tile_rows),
        unit_rows,
        jam,
        lane_reason: reason,
        lazily_cleared: lazily_cleared(function, &tuning.memory),
        objects,
        reductions,
        coroutines: takes_turns.then(|| Coroutines {
            spins_per_yield: has(|op| matches!(op, Op::Yield)).then_some(spins_per_yield),
            checks_barriers,
        }),
        polls_stop_flag: spec.interruptible || function.runtime_calls.contains(&RuntimeCall::Trap),
        candidates: candidates.collect(),
        specialization_candidates,
    }
}
