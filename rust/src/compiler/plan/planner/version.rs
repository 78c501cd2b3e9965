//! Plans one version of a kernel's body.

use super::arithmetic::plan_lanes;
use super::context::VersionContext;
use super::prefetch::{prefetch_for_later_vectors, prefetch_gathered_tiles};
use super::routes::plan_access;
use super::stretches::hoist_checks_from_stretch;
use super::versioning::plan_loops;
use crate::compiler::analysis::guard::{Guard, Predicate};
use crate::compiler::ir::{BinaryOp, Block, Intrinsic, Op, Value};
use crate::compiler::plan::accesses::AccessPlans;
use crate::compiler::plan::kernel::{BlockPlan, Branching, GuardPlan, Skip, Version};
use cranelift_entity::SecondaryMap;

pub fn plan_version(context: VersionContext) -> Version {
    let function = context.function;
    let mut accesses: AccessPlans =
        function.accesses().map(|(value, _)| (value, plan_access(&context, value))).collect();
    prefetch_for_later_vectors(&context, &mut accesses);
    prefetch_gathered_tiles(&context, &mut accesses);
    let loops = plan_loops(&context, &accesses);
    hoist_checks_from_stretch(&context, &mut accesses);

    let mut dominates_any = SecondaryMap::<Block, bool>::new();
    function.blocks().for_each(|block| dominates_any[function[block].dominator] = true);
    let guard = |value: Value| Some((value, plan_guard(&context, value, context.divergence.guard(function, value)?)));
    Version {
        lanes: plan_lanes(
            function,
            context.request.target,
            context.lanes,
            context.shapes().clone(),
            context.packs.clone(),
        ),
        blocks: function.blocks().map(|block| plan_block(&context, block, dominates_any[block])).collect(),
        guards: function.instructions().filter_map(guard).collect(),
        loops,
        accesses,
    }
}

fn plan_block(context: &VersionContext, block: Block, dominates_any: bool) -> BlockPlan {
    let (function, divergence, frontiers) = (context.function, context.divergence, &context.divergence.frontiers);
    let terminator = function.terminator(block);
    // Without a test, the vector may get to a successor empty, or skip what the test would lead to. Neither matters
    // if the block is just one side of a branch, and other lanes may wait where it leads.
    let is_side = !dominates_any && matches!(*function.op(terminator), Op::Jump(next) if frontiers.joins(block, next));
    let is_cheap = || {
        function.statements(block).len() < context.tuning().max_unskipped_instructions
            && !function.any_in([block], is_slow_or_observable)
    };
    let skip = if !frontiers.may_be_empty(block) || is_side && is_cheap() {
        Skip::Never
    } else if function.is_cold(block) && !function.is_cold(function[block].dominator) {
        Skip::Mostly
    } else {
        Skip::Sometimes
    };
    let branching = match *function.op(terminator) {
        Op::Branch { rare: Some(rare), .. } if divergence.speculates_against(terminator) => {
            Branching::Speculated(1 - rare)
        }
        _ if divergence.is_divergent(function, block) => Branching::Divergent,
        _ => Branching::Together,
    };
    BlockPlan { mask_owner: frontiers.mask_owner(block), skip, waiting: frontiers.waiting(block).collect(), branching }
}

fn is_slow_or_observable(op: &Op) -> bool {
    let is_slow =
        op.is_division() || matches!(op, Op::Binary(BinaryOp::FDiv, ..) | Op::Intrinsic(Intrinsic::SquareRoot, _));
    is_slow || op.has_side_effect() || op.reads_launch()
}

fn plan_guard(context: &VersionContext, instruction: Value, guard: Guard) -> GuardPlan {
    let parallel = if let Predicate::Parallel(other) = guard.predicate { Some(other) } else { None };
    // The ids of a narrow launch never wrap.
    let is_small_id = |value: Value| context.request.spec.narrow && matches!(context.function.op(value), Op::Id(_));
    let may_wrap = [guard.operand].into_iter().chain(parallel).filter(|&it| guard.sign.is_some() && !is_small_id(it));
    let is_hoisted = context.known_ahead.is_some_and(|known| known.contains(&instruction));
    GuardPlan { guard, may_wrap: may_wrap.collect(), is_hoisted }
}
