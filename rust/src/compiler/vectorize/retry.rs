//! Proves that a compare-and-swap loop is lock-free, so that lanes may go round it together.

use super::order::Order;
use crate::abi::{AccessKind, AtomicKind};
use crate::compiler::legalize::Access;
use crate::compiler::llvm::{FloatPredicate, IntPredicate, Opcode, Value};
use std::ops::Range;

/// Whether a loop repeats only after a failed swap that expected just what the loop last read at that place. Then
/// it ends within two iterations unless another work-item succeeds, and so waits for no one.
pub fn is_lock_free_retry(order: &Order, nodes: &Range<usize>) -> bool {
    let is_inside = |value: Value| order.node_of(value).is_some_and(|node| nodes.contains(&node));
    let is_failed_swap = |[found, expected]: [Value; 2]| {
        let Some(swap) = read_behind(found) else { return false };
        let is_current = |value: Value| {
            let is_same_place = |read: &Access| (read.object, read.offset) == (swap.object, swap.offset);
            is_inside(value)
                && read_behind(value).is_some_and(|it| is_same_place(&it) && is_current_unless_changed(&it))
        };
        let from_last_iteration = || {
            let latch = order.nodes[order.latch(nodes)].block;
            let edges = if order.is_carried(nodes, expected) { expected.incoming() } else { Vec::new() };
            edges.into_iter().any(|(value, from)| Some(from) == latch && is_current(same_bits(value)))
        };
        swap.kind == AccessKind::Atomic(AtomicKind::CompareSwap)
            && is_inside(found)
            && same_bits(swap.values[0]) == expected
            && !order.depends_on(nodes, swap.offset, &|it| order.is_carried(nodes, it) || Access::of(it).is_some())
            && (is_current(expected) || from_last_iteration())
    };
    order.passed_in_each_iteration(nodes).any(|node| {
        let node = &order.nodes[node];
        let Some(condition) = node.block.and_then(|block| block.terminator().condition()) else { return false };
        let [if_true, if_false] = [0, 1].map(|edge| nodes.contains(&node.successors[edge]));
        let pairs = if if_true == if_false { Vec::new() } else { unequal_pairs(condition, if_true) };
        pairs.into_iter().any(|[left, right]| is_failed_swap([left, right]) || is_failed_swap([right, left]))
    })
}

/// The pairs of values that must differ for `condition` to have this `truth`.
fn unequal_pairs(condition: Value, truth: bool) -> Vec<[Value; 2]> {
    use {FloatPredicate::*, IntPredicate::*, Opcode::*};
    let (mut pending, mut pairs) = (vec![condition], Vec::new());
    while let Some(condition) = pending.pop() {
        let is_constant = |index, truth: bool| condition.operand(index).as_int() == Some(-i64::from(truth));
        let tests_equality = match condition.opcode() {
            Some(LLVMICmp) if matches!(condition.int_predicate(), LLVMIntEQ | LLVMIntNE) => {
                condition.int_predicate() == LLVMIntEQ
            }
            Some(LLVMFCmp) if matches!(condition.float_predicate(), LLVMRealOEQ | LLVMRealUEQ) => true,
            Some(LLVMFCmp) if matches!(condition.float_predicate(), LLVMRealONE | LLVMRealUNE) => false,
            opcode => {
                let holds_for_both = match opcode {
                    Some(LLVMAnd) => truth,
                    Some(LLVMOr) => !truth,
                    Some(LLVMSelect) => is_constant(if truth { 2 } else { 1 }, !truth),
                    _ => false,
                };
                pending.extend(if holds_for_both { condition.operands() } else { Vec::new() });
                continue;
            }
        };
        pairs.extend((tests_equality != truth).then(|| [0, 1].map(|index| same_bits(condition.operand(index)))));
    }
    pairs
}

fn same_bits(mut value: Value) -> Value {
    while matches!(value.opcode(), Some(Opcode::LLVMBitCast | Opcode::LLVMFreeze)) {
        value = value.operand(0);
    }
    value
}

/// The access whose only result a value is.
fn read_behind(value: Value) -> Option<Access> {
    value.is_a(Opcode::LLVMExtractValue).then(|| Access::of(value.operand(0)))?.filter(|it| it.components == 1)
}

/// Whether memory still holds what an access has read, unless some compare-and-swap has succeeded.
fn is_current_unless_changed(read: &Access) -> bool {
    match read.kind {
        AccessKind::Atomic(AtomicKind::CompareSwap) | AccessKind::Load | AccessKind::VolatileLoad => true,
        AccessKind::Atomic(kind) => {
            kind.identity(read.component.bits()).is_some_and(|identity| read.values[0].as_int() == Some(identity))
        }
        AccessKind::Store => false,
    }
}
