//! Decides which loops get a fast copy without their range checks, and which are unrolled.

use super::bounds::has_bounds;
use super::context::VersionContext;
use super::prefetch::{prefetch_down_column, prefetch_indirect};
use super::routes::plan_run;
use super::vector_loops::plan_vector_loop;
use crate::abi::{AccessKind, Geometry};
use crate::compiler::analysis::induction::InductionVariable;
use crate::compiler::analysis::recurrence::{Recurrence, Recurrences};
use crate::compiler::ir::{Access, Block, Loop, Op, Value};
use crate::compiler::plan::accesses::{AccessPlan, AccessPlans, Address, Check, Failure, PrivateRoute, Route};
use crate::compiler::plan::loops::{Fallback, LoopPlan, RangeCheck, Repetition, VersionedLoop};
use rustc_hash::{FxHashMap, FxHashSet};

/// The offsets of the accesses whose checks are hoisted.
type Hoisted = FxHashMap<Value, Recurrence>;

/// `checked` has the plans of the accesses where each is checked by itself.
pub fn plan_loops(context: &VersionContext, checked: &AccessPlans) -> FxHashMap<Block, LoopPlan> {
    let (function, mut plans) = (context.function, FxHashMap::default());
    let mut budget = context.tuning().loops.versioning_budget_instructions;
    for of in function.loops().filter(|&of| can_copy(context, of)) {
        let size = packed_size(context, of);
        if let Some(versioned) = (size <= budget).then(|| plan_versioning(context, of, checked)).flatten() {
            budget -= size;
            plans.insert(of.header, LoopPlan::Versioned(Box::new(versioned)));
        } else if let Some(iterations) = unrolled_iterations(context, of, checked) {
            plans.insert(of.header, LoopPlan::Unrolled(iterations));
        }
    }
    plans
}

/// The copies of a loop share no values, so no later block may have the mask of one of its blocks.
fn can_copy(context: &VersionContext, of: Loop) -> bool {
    let (function, frontiers) = (context.function, &context.divergence.frontiers);
    let mut later_blocks = of.end.following().up_to(function.past_last_block());
    function.is_innermost(of)
        && !function.any_in(of.blocks(), Op::suspends)
        && !later_blocks.any(|later| of.contains(frontiers.mask_owner(later)))
}

fn plan_versioning(context: &VersionContext, of: Loop, checked: &AccessPlans) -> Option<VersionedLoop> {
    let (function, tuning) = (context.function, &context.tuning().loops);
    let recurrences = Recurrences { function, shapes: context.shapes(), within: of };
    let exit = recurrences.counted_exit()?;
    let hoistable = |(value, access): (Value, &Access)| {
        let offset = recurrences.of(access.offset)?;
        is_hoistable(context, value, &checked[&value], &offset).then_some((value, offset))
    };
    let hoisted: Hoisted = function.accesses_in(of.blocks()).filter_map(hoistable).collect();
    if packed_size(context, of) + shuffle_cost(context, of) > tuning.max_instructions_per_access * hoisted.len() {
        return None;
    }

    let may_bail_out = context.may_bail_out.contains(&function[of.header].instructions[0]);
    let fallback = if may_bail_out { Fallback::Bailout } else { Fallback::CheckedCopy };
    let accesses = plan_fast_copy(context, of, checked, &hoisted, fallback);
    let repetition = match unrolled_iterations(context, of, &accesses) {
        Some(iterations) => Repetition::Unrolled(iterations),
        None => plan_vector_loop(context, &recurrences, &exit, &hoisted)
            .map(Box::new)
            .map_or(Repetition::Rolled, Repetition::Vectorized),
    };
    // On one lane, lengths tend to vary by work-item, and a branch on them would be mispredicted.
    let min_repeats = if context.lanes == 1 || may_bail_out { 0 } else { tuning.min_versioned_repeats };
    let range_checks = range_checks(context, of, &accesses, &hoisted);
    Some(VersionedLoop { exit, min_repeats, range_checks, accesses, repetition, fallback })
}

fn is_hoistable(context: &VersionContext, value: Value, checked: &AccessPlan, offset: &Recurrence) -> bool {
    let access = context.function.access(value).expect("an access");
    let suits = match checked.route {
        Route::Atomic(_) | Route::SlowPath | Route::Search(_) => false,
        // Beside a gather, or the shuffles of another stride, a check is nothing.
        Route::Private(route) => matches!(route, PrivateRoute::Row { .. }),
        Route::OnePlace
        | Route::Run(_)
        | Route::TestedRun { .. }
        | Route::PerLane
        | Route::Table(_)
        | Route::Window(_) => needs_no_shuffle(context, value, offset.stride),
    };
    suits && checked.check != Check::Proved && context.function.known_object(access).is_some()
}

fn needs_no_shuffle(context: &VersionContext, value: Value, stride: i64) -> bool {
    let access = context.function.access(value).expect("an access");
    let is_consecutive = access.components == 1 && stride.unsigned_abs() == access.bytes();
    stride == 0 || is_consecutive || context.is_packed(value) && stride == access.bytes() as i64
}

/// One instruction for each lane of each access that needs shuffles, or takes its lanes one by one.
fn shuffle_cost(context: &VersionContext, of: Loop) -> usize {
    let is_costly = |&(value, access): &(Value, &Access)| {
        context.shape(access.offset).stride().is_none_or(|it| !needs_no_shuffle(context, value, it))
    };
    context.function.accesses_in(of.blocks()).filter(is_costly).count() * context.lanes as usize
}

/// A loop's instructions, of which a pack counts as one.
fn packed_size(context: &VersionContext, of: Loop) -> usize {
    let is_follower = |value: &Value| context.packs.places.get(value).is_some_and(|(leader, _)| leader != value);
    context.function.size_of(of.blocks()) - context.function.instructions_in(of.blocks()).filter(is_follower).count()
}

fn plan_fast_copy(
    context: &VersionContext,
    of: Loop,
    checked: &AccessPlans,
    hoisted: &Hoisted,
    fallback: Fallback,
) -> AccessPlans {
    let (function, mut plans, mut prefetched) = (context.function, AccessPlans::default(), FxHashSet::default());
    // Until an iteration has had an effect, it can start again in the checked copy. That spares a slow path.
    let mut can_restart = fallback == Fallback::CheckedCopy;
    for value in function.instructions_in(of.blocks()) {
        let Some(access) = function.access(value) else {
            can_restart &= !matches!(function.op(value), Op::RuntimeCall { .. });
            continue;
        };
        let mut plan = checked[&value].clone();
        if let Some(offset) = hoisted.get(&value) {
            plan.route = match (plan.route, offset.stride) {
                (private @ Route::Private(_), _) => private,
                (_, 0) => Route::OnePlace,
                (_, stride) => Route::Run(plan_run(context, value, stride)),
            };
            (plan.check, plan.address) = (Check::Hoisted, Address::default());
            plan.prefetch = prefetch_down_column(context, access, offset);
        } else {
            plan.prefetch = prefetch_indirect(context, of, access, |it| hoisted.contains_key(&it))
                .filter(|_| prefetched.insert((access.object, access.offset)))
                .or(plan.prefetch);
            if can_restart && plan.on_failure == Failure::SlowPath && has_bounds(context, access) {
                plan.on_failure = Failure::CheckedCopy;
            }
        }
        can_restart &= access.kind == AccessKind::Load;
        plans.insert(value, plan);
    }
    plans
}

/// One for each offset, however many accesses have it.
fn range_checks(context: &VersionContext, of: Loop, fast: &AccessPlans, hoisted: &Hoisted) -> Vec<RangeCheck> {
    let mut checks: Vec<(Value, RangeCheck)> = Vec::new();
    for (value, access) in context.function.accesses_in(of.blocks()) {
        let Some(offset) = hoisted.get(&value) else { continue };
        let bytes = if let Route::Run(run) = fast[&value].route { run.checked_bytes } else { access.bytes() };
        match checks.iter_mut().find(|(shared, _)| *shared == access.offset) {
            Some((_, check)) => check.accesses.push((value, bytes)),
            None => checks.push((access.offset, RangeCheck { offset: offset.clone(), accesses: vec![(value, bytes)] })),
        }
    }
    checks.into_iter().map(|(_, check)| check).collect()
}

/// The iterations of a short loop over a group's tile, which is cheap to unroll if it has no checks left.
fn unrolled_iterations(context: &VersionContext, of: Loop, accesses: &AccessPlans) -> Option<i64> {
    let function = context.function;
    let block = of.single_block().filter(|_| matches!(context.geometry, Geometry::Groups { .. }))?;
    let count = |&phi: &Value| InductionVariable::at(function, phi)?.constant_count(function);
    let iterations = function.phis(block).iter().find_map(count)?.iterations;
    let size = (function.statements(block).len() + shuffle_cost(context, of)).saturating_mul(iterations as usize);
    let is_unchecked = |value: Value| matches!(accesses[&value].check, Check::Proved | Check::Hoisted);
    let is_short = iterations > 1 && size <= context.tuning().loops.max_unrolled_instructions;
    (is_short && function.accesses_in([block]).all(|(value, _)| is_unchecked(value))).then_some(iterations)
}
