//! Guesses how far an integer moves from one iteration of a loop to the next.
//!
//! Unlike a [recurrence](super::recurrence), it sees through quotients, inner loops and lanes that are unevenly spaced.
//! It may be wrong, so it only ever says what to prefetch.

use super::affine::summands;
use super::induction::InductionVariable;
use crate::compiler::ir::{BinaryOp, Conversion, Function, Loop, Op, Value};
use crate::compiler::tuning::Tuning;

pub fn likely_step(function: &Function, within: Loop, value: Value) -> Option<i64> {
    follow(function, within, value, 0)
}

fn follow(function: &Function, within: Loop, value: Value, depth: u32) -> Option<i64> {
    if !function.is_in_loop(value, within) {
        return Some(0);
    }
    if depth > Tuning::MAX_SEARCH_DEPTH {
        return None;
    }
    let step_of = |operand| follow(function, within, operand, depth + 1);
    if let Some(parts) = summands(function, value) {
        return parts
            .iter()
            .try_fold(0i64, |sum, &(part, factor)| sum.checked_add(step_of(part)?.checked_mul(factor)?));
    }
    match *function.op(value) {
        Op::Phi(_) => match InductionVariable::at(function, value)? {
            own if own.of == within => function.as_int(own.step),
            inner => step_of(inner.start),
        },
        Op::Convert(Conversion::Extend(_) | Conversion::Truncate, operand) => step_of(operand),
        Op::Binary(op, left, right) => match (op, step_of(left)?, step_of(right)?) {
            (_, 0, 0) => Some(0),
            (BinaryOp::LShr | BinaryOp::AShr, step, _) => step.checked_shr(function.as_int(right)?.try_into().ok()?),
            (BinaryOp::UDiv | BinaryOp::SDiv, step, _) => step.checked_div(function.as_int(right)?),
            _ => None,
        },
        _ => None,
    }
}
