//! Proves that a compare-and-swap loop is lock-free, so that lanes may go round it together.

use super::induction::exit_condition;
use super::slice::depends_on;
use crate::abi::{AccessKind, AtomicKind};
use crate::compiler::ir::{Access, BinaryOp, Conversion, Function, Loop, Op, Relation, Value};

/// Whether a loop repeats only after a failed swap that expected just what the loop last read at that place. Then it
/// ends within two iterations unless another work-item succeeds, and so waits for no one.
pub fn is_lock_free_retry(function: &Function, of: Loop) -> bool {
    let conditions = function.passed_in_each_iteration(of).filter_map(|block| exit_condition(function, of, block));
    let mut pairs = conditions.flat_map(|(condition, stays_if)| unequal_pairs(function, condition, stays_if));
    pairs.any(|[left, right]| is_failed_swap(function, of, left, right) || is_failed_swap(function, of, right, left))
}

/// Whether `found != expected` means that a swap has failed which expected the place's current value.
fn is_failed_swap(function: &Function, of: Loop, found: Value, expected: Value) -> bool {
    let Some(swap) = read_behind(function, found) else { return false };
    let is_current = |value: Value| {
        let reads_place = |read: &Access| (read.object, read.offset) == (swap.object, swap.offset);
        function.is_in_loop(value, of)
            && read_behind(function, value).is_some_and(|read| reads_place(read) && leaves_what_it_read(function, read))
    };
    let from_last_iteration = function.incoming(expected, of.end).map(|value| same_bits(function, value));
    let moves = |it| function.is_carried(it, of) || function.access(it).is_some();
    swap.kind == AccessKind::Atomic(AtomicKind::CompareSwap)
        && function.is_in_loop(found, of)
        && same_bits(function, swap.values[0]) == expected
        && !depends_on(function, of, swap.offset, moves)
        && (is_current(expected) || from_last_iteration.is_some_and(is_current))
}

/// The pairs of values that must differ for `condition` to have this `truth`.
fn unequal_pairs(function: &Function, condition: Value, truth: bool) -> Vec<[Value; 2]> {
    let (mut pending, mut pairs) = (vec![condition], Vec::new());
    let is_opposite = |value| function.as_int(value) == Some(-i64::from(!truth));
    while let Some(condition) = pending.pop() {
        let op = function.op(condition);
        let (left, right, tests_equality) = match *op {
            Op::Compare(relation, left, right) if relation.sign().is_none() => {
                (left, right, relation == Relation::Equal)
            }
            Op::CompareFloats(it, left, right) if it.less == it.greater && it.equal != it.less => {
                (left, right, it.equal)
            }
            _ => {
                let holds_for_both = match *op {
                    Op::Binary(BinaryOp::And, ..) => truth,
                    Op::Binary(BinaryOp::Or, ..) => !truth,
                    Op::Select(_, if_true, if_false) => is_opposite(if truth { if_false } else { if_true }),
                    _ => false,
                };
                pending.extend(op.operands().filter(|_| holds_for_both));
                continue;
            }
        };
        pairs.extend((tests_equality != truth).then(|| [left, right].map(|it| same_bits(function, it))));
    }
    pairs
}

fn same_bits(function: &Function, mut value: Value) -> Value {
    loop {
        value =
            match *function.op(value) {
                Op::Convert(Conversion::Bitcast, operand) => operand,
                // What `atomic_compare_exchange` leaves in `expected`.
                Op::Select(condition, if_true, if_false)
                    if let Op::Compare(relation, left, right) = *function.op(condition)
                        && relation.sign().is_none()
                        && let [compared, chosen] =
                            [[left, right], [if_true, if_false]].map(|pair| pair.map(|it| same_bits(function, it)))
                        && (compared == chosen || compared == [chosen[1], chosen[0]]) =>
                {
                    if relation == Relation::Equal { if_false } else { if_true }
                }
                _ => return value,
            }
    }
}

/// The access whose only result a value is.
fn read_behind(function: &Function, value: Value) -> Option<&Access> {
    let Op::Component(access, _) = *function.op(value) else { return None };
    function.access(access).filter(|access| access.components == 1)
}

/// Whether memory still holds what an access has read, unless some compare-and-swap has succeeded.
fn leaves_what_it_read(function: &Function, read: &Access) -> bool {
    match read.kind {
        AccessKind::Atomic(AtomicKind::CompareSwap) | AccessKind::Load | AccessKind::VolatileLoad => true,
        AccessKind::Atomic(kind) => {
            kind.identity(read.component_bits).is_some_and(|identity| function.as_int(read.values[0]) == Some(identity))
        }
        AccessKind::Store => false,
    }
}
