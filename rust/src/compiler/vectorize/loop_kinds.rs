//! Recognises the loops that had better run on one lane.

use super::order::Order;
use super::progression::Loop;
use super::shape::{Shape, Shapes};
use crate::abi::{AccessKind, Space};
use crate::compiler::legalize::{Access, Op};
use crate::compiler::llvm::{Opcode, Value};
use std::ops::Range;

/// A gather costs each lane about as much as this many instructions of a loop, counting address arithmetic.
const INSTRUCTIONS_PER_GATHER: usize = 12;

/// Whether a loop does little but walk a range of its own in each lane, as over a row of a sparse matrix. One lane
/// reads such a range in order, and wastes no time on lanes whose range has ended.
pub fn walks_own_range(order: &Order, shapes: &Shapes, nodes: Range<usize>) -> bool {
    let is_carried = |value| order.is_carried(&nodes, value);
    let moves = |access: &Access| order.depends_on(&nodes, access.offset, &is_carried);
    let is_scattered = |access: &Access| access.space == Space::Global && shapes.of(access.offset) == Shape::Varying;
    let gathers = order.instructions(nodes.clone()).filter_map(Access::of).filter(is_scattered).filter(moves).count();
    let is_counted = |condition: Value| {
        shapes.of(condition) != Shape::Uniform
            && !order.depends_on(&nodes, condition, &|it| Access::of(it).as_ref().is_some_and(moves))
    };
    let latch = &order.nodes[order.latch(&nodes)];
    latch.block.and_then(|block| block.terminator().condition()).is_some_and(is_counted)
        && gathers >= 2
        && order.instructions(nodes.clone()).count() <= INSTRUCTIONS_PER_GATHER * gathers
}

/// Whether each work-item goes through consecutive elements far from the others', in iterations that don't depend on
/// each other. Across work-items those are gathers, and across iterations whole vectors.
pub fn streams_along_row(order: &Order, shapes: &Shapes, nodes: Range<usize>) -> bool {
    let [body, _end] = &order.nodes[nodes.clone()] else { return false };
    let alone = Loop { order, shapes: &Shapes::on_one_lane(), nodes: nodes.clone() };
    let streams = |call: Value| match Access::of(call) {
        None => Op::of(call).is_none() && !call.is_a(Opcode::LLVMFence),
        Some(access) => match (access.kind, alone.progression(access.offset).and_then(|it| it.step)) {
            (AccessKind::Load, Some(0)) => true,
            (AccessKind::Load | AccessKind::Store, Some(step)) => {
                access.components == 1 && step.unsigned_abs() == access.bytes()
            }
            _ => false,
        },
    };
    let is_far =
        |access: Access| shapes.of(access.offset).stride().is_none_or(|it| it.unsigned_abs() > 16 * access.bytes());
    let is_free = |phi: Value| alone.progression(phi).is_some() || reduction_update(phi).is_some();
    alone.counted_exit().is_some()
        && order.instructions(nodes.clone()).all(streams)
        && order.instructions(nodes).filter_map(Access::of).any(is_far)
        && body.block.is_some_and(|block| block.phis().into_iter().all(is_free))
}

/// The update of a phi that only combines integers, and so gives the same result in any order of the iterations.
pub fn reduction_update(phi: Value) -> Option<Value> {
    use Opcode::*;
    let [update] = phi.users()[..] else { return None };
    let is_reduction = phi.operands().contains(&update)
        && !phi.ty().is_bool()
        && update.users().into_iter().all(|user| user == phi || user.block() != phi.block())
        && (matches!(update.opcode(), Some(LLVMAdd | LLVMAnd | LLVMOr | LLVMXor))
            || matches!(update.intrinsic().as_deref(), Some("llvm.smin" | "llvm.smax" | "llvm.umin" | "llvm.umax")));
    is_reduction.then_some(update)
}
