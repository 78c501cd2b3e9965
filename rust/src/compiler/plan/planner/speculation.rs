//! Decides what the speculative version assumes, and whether it is worth having.
//!
//! A vector that bails out starts again, so a guard or a check may bail out only where the vector can't have had any
//! effect yet. Where that is depends on where lanes wait, which in turn depends on the guards. So this starts with all
//! instructions, and takes some away until the two agree.

use super::context::Request;
use super::cost::weighted_cost;
use crate::abi::{AccessKind, Space};
use crate::compiler::analysis::divergence::Divergence;
use crate::compiler::analysis::guard::{Guard, Predicate};
use crate::compiler::analysis::launch_values::known_ahead;
use crate::compiler::analysis::shape::Shapes;
use crate::compiler::analysis::slice::moves_with;
use crate::compiler::ir::{BinaryOp, Block, Function, Op, Type, Value};
use crate::compiler::spec::Speculation;
use crate::compiler::tuning::Tuning;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

pub struct Assumptions {
    /// As it is where all guards hold.
    pub divergence: Divergence,
    /// The instructions before which a vector has had no effect.
    pub may_bail_out: FxHashSet<Value>,
    /// Present if vectors run in stretches. The guards of these values are tested before any effect, wherever they
    /// stand.
    pub known_ahead: Option<FxHashSet<Value>>,
}

/// `None` if the kernel can't have a speculative version, or that would not pay.
pub fn speculate(
    function: &Function,
    general: &Divergence,
    request: Request,
    in_stretches: bool,
) -> Option<Assumptions> {
    let (tuning, is_forced) = (request.tuning(), request.choice.speculation == Speculation::Always);
    let is_affordable = is_forced || function.size_of(function.hot_blocks()) <= tuning.speculation.max_instructions;
    if function.any_in(function.blocks(), Op::suspends) || !is_affordable {
        return None;
    }
    let rare_branches: FxHashSet<Value> = function.blocks().filter_map(|block| function[block].rare_branch).collect();
    let is_speculable = |&it: &Value| match function.ty(it) {
        Type::Void => rare_branches.contains(&it),
        _ => !is_sure_to_fail(function, &general.shapes, it),
    };
    let mut may_bail_out: FxHashSet<Value> = function.instructions().collect();
    loop {
        let speculable = may_bail_out.iter().copied().filter(is_speculable).collect();
        let divergence = general.speculating(function, speculable);
        let (count, early) = (may_bail_out.len(), before_any_effect(function, &divergence));
        let known_ahead = in_stretches.then(|| known_ahead(function, &divergence.shapes));
        may_bail_out.retain(|it| early.contains(it) || known_ahead.as_ref().is_some_and(|known| known.contains(it)));
        if may_bail_out.len() == count {
            let assumptions = Assumptions { divergence, may_bail_out, known_ahead };
            let has_layout = assumptions.divergence.uniform_objects == general.uniform_objects;
            return (has_layout && (is_forced || pays(function, general, &assumptions, tuning))).then_some(assumptions);
        }
    }
}

fn pays(function: &Function, general: &Divergence, assumptions: &Assumptions, tuning: &Tuning) -> bool {
    // One lane has no masks, but its checks are a large part of its work.
    if general.lane_dimension.is_none() {
        return assumptions.may_bail_out.iter().filter(|&&it| function.access(it).is_some()).count() > 1;
    }
    let (costs, speculative) = (&tuning.cost, &assumptions.divergence);
    let cost = |value: Value| if function.op(value).is_division() { costs.division } else { 1 };
    let vector_work =
        |shapes: &Shapes| weighted_cost(function, costs, |it| if shapes.of(it).is_exact() { 0 } else { cost(it) });
    let rare_tests = weighted_cost(function, costs, |it| {
        if function.op(it).is_terminator() && speculative.speculates_against(it) { costs.rare_branch } else { 0 }
    });
    let all_work = vector_work(&general.shapes);
    let is_run = |it| function.access(it).is_some_and(|access| speculative.shapes.of(access.offset).stride().is_some());
    let checks = weighted_cost(function, costs, |it| (assumptions.known_ahead.is_some() && is_run(it)).into());
    // A full vector also spares the mask of its row's end.
    let spared = all_work.saturating_sub(vector_work(&speculative.shapes)) + rare_tests + checks + 1;
    tuning.speculation.instructions_per_saving * spared >= all_work
}

/// Private memory doesn't count, since a vector that starts again clears it.
fn has_effect(function: &Function, instruction: Value) -> bool {
    match function.op(instruction) {
        Op::Access(access) if access.kind == AccessKind::Store => {
            access.possible_objects.iter().any(|&index| function.objects[index].space != Space::Private)
        }
        Op::Access(access) => access.kind != AccessKind::Load,
        op => matches!(op, Op::RuntimeCall { .. }),
    }
}

fn before_any_effect(function: &Function, divergence: &Divergence) -> FxHashSet<Value> {
    let first_effect = |block: Block| function[block].instructions.iter().position(|&it| has_effect(function, it));
    let may_run = |block: Block| function[block].rare_branch.is_none_or(|it| !divergence.speculates_against(it));
    // The lanes that wait at a block run after this one, even though they have not come through it.
    let followers = |block| function.successors(block).iter().copied().chain(divergence.frontiers.waiting(block));

    let mut pending: Vec<Block> = function.blocks().filter(|&it| may_run(it) && first_effect(it).is_some()).collect();
    let mut is_late = SecondaryMap::<Block, bool>::new();
    while let Some(block) = pending.pop() {
        pending.extend(followers(block).filter(|&next| !std::mem::replace(&mut is_late[next], true)));
    }
    // An effect's own check comes before it.
    let early_part =
        |block| function.instructions_in([block]).take(first_effect(block).map_or(usize::MAX, |it| it + 1));
    function.blocks().filter(|&block| !is_late[block]).flat_map(early_part).collect()
}

/// Whether a loop runs until lanes differ in this comparison, or counts through its uniform operand or divisor.
fn is_sure_to_fail(function: &Function, general: &Shapes, instruction: Value) -> bool {
    let Some(Guard { predicate: Predicate::Misses(other) | Predicate::SameQuotient(other), .. }) =
        Guard::on(function, general, instruction)
    else {
        return false;
    };
    let decides = |condition: Value| {
        let op = function.op(condition);
        let is_combined = matches!(op, Op::Binary(BinaryOp::And | BinaryOp::Or, ..) | Op::Select(..));
        condition == instruction || is_combined && op.operands().any(|it| it == instruction)
    };
    function.loops().filter(|&of| function.is_in_loop(instruction, of)).any(|of| {
        moves_with(function, of, other)
            || function.exiting_blocks(of).filter_map(|it| function.condition(it)).any(decides)
    })
}
