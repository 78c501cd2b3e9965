//! Plans a second, simpler copy of a kernel, for full vectors in which its [bets](super::bets) and its bounds checks
//! hold.
//!
//! A vector for which one fails starts again in the general copy. So the shortcut takes a risk only where the vector
//! can't have had any effect yet.

use super::bets::{Bet, Claim};
use super::flow::Flow;
use super::order::Order;
use super::shape::Shapes;
use crate::abi::{AccessKind, Object, Space};
use crate::compiler::legalize::{Access, Op};
use crate::compiler::llvm::{Opcode, Value};
use crate::compiler::spec::Speculation;
use rustc_hash::FxHashSet;

/// Bounds the time to compile a kernel twice.
const MOST_INSTRUCTIONS: usize = 500;
/// The shortcut must spare one part in this many of the work that lanes do.
const PARTS_PER_SAVING: u64 = 8;
/// What an instruction that turns scalar spares, counting the tests and blends that it would have led to.
const SAVING_PER_INSTRUCTION: u64 = 2;
const DIVISION_COST: u64 = 8;
const RARE_BRANCH_COST: u64 = 4;

pub struct Shortcut {
    pub shapes: Shapes,
    pub flow: Flow,
    /// The instructions before which a vector has had no effect.
    pub restartable: FxHashSet<Value>,
}

/// `general` has the shapes of the general copy.
pub fn plan(order: &Order, general: &Shapes, objects: &[Object], copying: Speculation) -> Option<Shortcut> {
    let is_possible = !order.all_instructions().any(Op::suspends);
    let is_affordable = copying == Speculation::Always || order.usual_instructions().count() <= MOST_INSTRUCTIONS;
    if !is_possible || !is_affordable {
        return None;
    }
    // Lanes that wait run behind the effects of the others, and where they wait depends on the bets.
    let mut restartable: FxHashSet<Value> = order.all_instructions().collect();
    let rare_branches: FxHashSet<Value> = order.rare_branches().collect();
    let is_open = |&it: &Value| {
        if it.ty().is_void() { rare_branches.contains(&it) } else { !is_sure_to_lose(order, general, it) }
    };
    loop {
        let mut shapes = general.betting_on(restartable.iter().copied().filter(is_open).collect());
        let flow = super::propagate(order, &mut shapes);
        let (count, still) = (restartable.len(), before_any_effect(order, &shapes, &flow, objects));
        restartable.retain(|instruction| still.contains(instruction));
        if restartable.len() == count {
            let shortcut = Shortcut { shapes, flow, restartable };
            return (copying == Speculation::Always || shortcut.pays(order, general)).then_some(shortcut);
        }
    }
}

impl Shortcut {
    fn pays(&self, order: &Order, general: &Shapes) -> bool {
        // One lane has no masks, but its checks are a large part of its work.
        if general.is_one_lane() {
            return self.restartable.iter().filter(|&&it| Access::of(it).is_some()).count() > 1;
        }
        let cost = |instruction: Value| if instruction.is_division() { DIVISION_COST } else { 1 };
        let varying = |shapes: &Shapes| order.weigh(|it| if shapes.of(it).is_exact() { 0 } else { cost(it) });
        let skipped_tests = order.weigh(|it| if self.shapes.bets_against(it) { RARE_BRANCH_COST } else { 0 });
        // A full vector also spares the mask of its row's end.
        let spared = varying(general).saturating_sub(varying(&self.shapes)) + skipped_tests + 1;
        PARTS_PER_SAVING * SAVING_PER_INSTRUCTION * spared >= varying(general)
    }
}

fn before_any_effect(order: &Order, shapes: &Shapes, flow: &Flow, objects: &[Object]) -> FxHashSet<Value> {
    let has_effect = |instruction: &Value| match Access::of(*instruction) {
        Some(access) if access.kind == AccessKind::Store => {
            access.possible_objects().into_iter().any(|index| objects[index].space != Space::Private)
        }
        Some(access) => access.kind != AccessKind::Load,
        None => Op::of(*instruction) == Some(Op::RuntimeCall),
    };
    let instructions = |node: usize| order.instructions(node..node + 1);
    let may_run = |node: usize| order.nodes[node].rare_branch.is_none_or(|branch| !shapes.bets_against(branch));
    let followers = |node: usize| order.nodes[node].successors.iter().copied().chain(flow.waiting(node));

    let mut pending: Vec<usize> =
        (0..order.nodes.len()).filter(|&node| may_run(node) && instructions(node).any(|it| has_effect(&it))).collect();
    let mut is_late = vec![false; order.nodes.len()];
    while let Some(node) = pending.pop() {
        pending.extend(followers(node).filter(|&next| !std::mem::replace(&mut is_late[next], true)));
    }
    let up_to_first_effect = |node: usize| {
        instructions(node).take(instructions(node).position(|it| has_effect(&it)).map_or(usize::MAX, |index| index + 1))
    };
    (0..order.nodes.len()).filter(|&node| !is_late[node]).flat_map(up_to_first_effect).collect()
}

/// Whether a loop runs until lanes differ in this comparison, or counts through its uniform operand or divisor.
fn is_sure_to_lose(order: &Order, general: &Shapes, instruction: Value) -> bool {
    let Some(Bet { claim: Claim::Misses(other) | Claim::SameQuotient(other), .. }) =
        Bet::on(instruction, |it| general.of(it))
    else {
        return false;
    };
    let mut around = order.loops().filter(|nodes| order.node_of(instruction).is_some_and(|it| nodes.contains(&it)));
    around.any(|nodes| {
        let mut exits = order.exits(&nodes).filter_map(|node| order.nodes[node].block?.terminator().condition());
        order.depends_on(&nodes, other, &|it| order.is_carried(&nodes, it))
            || exits.any(|condition| is_part_of(condition, instruction))
    })
}

fn is_part_of(condition: Value, comparison: Value) -> bool {
    let is_combined = matches!(condition.opcode(), Some(Opcode::LLVMAnd | Opcode::LLVMOr | Opcode::LLVMSelect));
    condition == comparison || is_combined && condition.operands().contains(&comparison)
}
