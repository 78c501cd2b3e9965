//! What a loop carries and how it ends: induction variables, reductions, exit tests and constant trip counts.

use crate::compiler::ir::{BinaryOp, Block, Function, Loop, Op, Relation, Sign, Type, Value};

/// A phi of a loop's header, to which each iteration adds `step`. The step need not be the same each time.
#[derive(Clone, Copy)]
pub struct InductionVariable {
    pub phi: Value,
    pub of: Loop,
    pub start: Value,
    pub step: Value,
    /// The sum, which the next iteration starts with.
    pub next: Value,
}

impl InductionVariable {
    pub fn at(function: &Function, phi: Value) -> Option<InductionVariable> {
        let of = function.loop_at(function[phi].block?)?;
        let start = function.incoming(phi, function[of.header].predecessors[0])?;
        let next = function.incoming(phi, of.end)?;
        let step = match *function.op(next) {
            Op::Binary(BinaryOp::Add, left, right) if left == phi => right,
            Op::Binary(BinaryOp::Add, left, right) if right == phi => left,
            _ => return None,
        };
        Some(InductionVariable { phi, of, start, step, next })
    }

    /// If the variable goes up by a constant from one constant, and the latch ends the loop at another.
    pub fn constant_count(&self, function: &Function) -> Option<ConstantCount> {
        let ExitTest { left, relation: Relation::Less(sign), right } =
            ExitTest::at(function, self.of, self.of.latch())?
        else {
            return None;
        };
        let [start, step, limit] = [self.start, self.step, right].map(|it| function.as_int(it));
        let (start, step, limit) = (start?, step.filter(|&step| step > 0)?, limit?);
        // As unsigned, a negative number is a large one, which is in order only among its like.
        if sign == Sign::Unsigned && (start < 0) != (limit < 0) {
            return None;
        }
        let first_tested = match left {
            _ if left == self.phi => start,
            _ if left == self.next => start.checked_add(step)?,
            _ => return None,
        };
        let repeats = limit.checked_sub(first_tested)?.max(0).checked_add(step - 1)? / step;
        let last_tested = first_tested.checked_add(repeats.checked_mul(step)?)?;
        let wraps_at = match sign == Sign::Unsigned && start < 0 {
            true => -1,
            false => i64::MAX >> (64 - function.ty(self.phi).bits()),
        };
        let last = start.checked_add(repeats * step)?;
        (last_tested <= wraps_at).then_some(ConstantCount { start, last, iterations: repeats.checked_add(1)? })
    }
}

/// The values that a variable goes through, unless its loop is left early.
#[derive(Clone, Copy)]
pub struct ConstantCount {
    pub start: i64,
    pub last: i64,
    pub iterations: i64,
}

/// A loop goes on past a block only while `left` stands in this relation to `right`.
#[derive(Clone, Copy)]
pub struct ExitTest {
    pub left: Value,
    pub relation: Relation,
    pub right: Value,
}

impl ExitTest {
    pub fn at(function: &Function, of: Loop, block: Block) -> Option<ExitTest> {
        let (condition, stays_if) = exit_condition(function, of, block)?;
        let Op::Compare(relation, left, right) = *function.op(condition) else { return None };
        Some(ExitTest { left, relation: if stays_if { relation } else { relation.inverse() }, right })
    }
}

/// If a block can leave its loop: its condition, and the truth for which it stays.
pub fn exit_condition(function: &Function, of: Loop, block: Block) -> Option<(Value, bool)> {
    let Op::Branch { condition, targets, .. } = *function.op(function.terminator(block)) else { return None };
    let [if_true, if_false] = targets.map(|target| of.contains(target));
    (if_true != if_false).then_some((condition, if_true))
}

/// A phi of a loop of one block that only combines integers, and so gives one result in any order of the iterations.
#[derive(Clone, Copy, Debug)]
pub struct ReductionVariable {
    pub phi: Value,
    pub op: BinaryOp,
    pub update: Value,
}

impl ReductionVariable {
    pub fn at(function: &Function, phi: Value) -> Option<ReductionVariable> {
        use BinaryOp::*;
        let &[update] = function.users(phi) else { return None };
        let Op::Binary(op @ (Add | And | Or | Xor | SMin | SMax | UMin | UMax), ..) = *function.op(update) else {
            return None;
        };
        let is_final = |&user: &Value| user == phi || function[user].block != function[phi].block;
        let is_reduction = function.op(phi).operands().any(|it| it == update)
            && function.ty(phi) != Type::BOOL
            && function.users(update).iter().all(is_final);
        is_reduction.then_some(ReductionVariable { phi, op, update })
    }
}
