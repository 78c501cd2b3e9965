//! Unrolls the loops in which each lane walks along a row of its own, so that [`super::merge`] can turn several
//! gathers or scatters into one wide access for each lane.

use super::linear::Linear;
use super::order::Order;
use super::shape::{Shape, Shapes};
use crate::abi::AccessKind;
use crate::compiler::legalize::{Access, Op};
use crate::compiler::llvm::{Opcode, Value};

const MOST_INSTRUCTIONS: usize = 40;
const ITERATIONS: u32 = 4;

/// Asks LLVM's unroller for those loops. Returns whether there are any.
pub fn mark_row_walks(order: &Order, shapes: &Shapes) -> bool {
    let single_blocks =
        order.loops().filter(|nodes| nodes.len() == 2).filter_map(|nodes| order.nodes[nodes.start].block);
    let walks = single_blocks.filter(|block| {
        let instructions = block.instructions();
        let is_plain = |&it: &Value| {
            matches!(Op::of(it), None | Some(Op::Access(AccessKind::Load | AccessKind::Store) | Op::Argument | Op::Id))
        };
        let walks_row = |access: Access| block.phis().into_iter().any(|counter| reads_row(shapes, &access, counter));
        block.terminator().condition().is_some_and(|condition| shapes.of(condition) == Shape::Uniform)
            && instructions.len() <= MOST_INSTRUCTIONS
            && instructions.iter().all(is_plain)
            && instructions.into_iter().filter_map(Access::of).any(walks_row)
    });
    walks.map(|block| block.terminator().request_unrolling(ITERATIONS)).count() > 0
}

/// Whether each step of `counter` moves an access on to the next element.
fn reads_row(shapes: &Shapes, access: &Access, counter: Value) -> bool {
    let is_step =
        |next: &Value| next.is_a(Opcode::LLVMAdd) && next.operand(0) == counter && next.operand(1).as_int() == Some(1);
    let moves = Linear::of(access.offset)
        .terms
        .iter()
        .any(|&(term, _, factor)| (term, factor) == (counter, access.bytes() as i64));
    let gains = super::merge::widest_run(shapes, access) >= u64::from(ITERATIONS) * access.bytes();
    moves
        && gains
        && access.components == 1
        && shapes.of(access.offset) != Shape::Uniform
        && counter.operands().iter().any(is_step)
}
