//! Speculative guards: cheap tests that hold for most vectors, and make an instruction uniform or affine where they do.
//! For instance, `i < n` is usually the same in all lanes, and `min(i, n)` usually leaves them all as they are.
//!
//! Each guard is about an affine operand, so a test of its first and its last lane settles it for all.

use super::shape::{Shape, Shapes};
use crate::compiler::ir::{BinaryOp, Function, Op, Sign, Value};
use crate::compiler::tuning::Tuning;

/// Keeps a stride times the lanes far from overflow.
const MAX_STRIDE: u64 = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub struct Guard {
    /// The affine operand, and its stride.
    pub operand: Value,
    pub stride: i64,
    /// How its lanes are read, which must then not wrap. `None` if that makes no difference.
    pub sign: Option<Sign>,
    pub predicate: Predicate,
    /// The instruction's, where the predicate holds.
    pub shape: Shape,
}

/// What a guard tests of its operand's lanes. Each value here is uniform, unless it says otherwise.
#[derive(Clone, Copy, Debug)]
pub enum Predicate {
    /// The value is not among the lanes, nor between them.
    Misses(Value),
    /// The value has the same stride, and does not wrap either.
    Parallel(Value),
    AtMost(Value),
    AtLeast(Value),
    /// All lanes have one quotient by the value.
    SameQuotient(Value),
    /// All lanes agree but for this many low bits.
    SameHighBits(u32),
    /// The condition has this truth, and so a select picks the operand.
    Selected(Value, bool),
}

impl Guard {
    /// The guard that would help an instruction whose operands have these shapes.
    pub fn on(function: &Function, shapes: &Shapes, instruction: Value) -> Option<Guard> {
        use {BinaryOp::*, Predicate::*, Shape::*};
        let op = function.op(instruction);
        let (Op::Binary(_, left, right) | Op::Compare(_, left, right) | Op::Select(_, left, right)) = *op else {
            return None;
        };
        let (operand, stride, other) = match (shapes.of(left), shapes.of(right)) {
            (Affine(stride), Uniform) => (left, stride, right),
            (Uniform, Affine(stride)) => (right, stride, left),
            (Affine(stride), Affine(other)) if stride == other && matches!(op, Op::Compare(..)) => {
                (left, stride, right)
            }
            _ => return None,
        };
        let bits = function.ty(operand).bits();
        if !matches!(bits, 32 | 64) || stride.unsigned_abs() > MAX_STRIDE {
            return None;
        }
        // A shorter period would end within most vectors.
        let constant = function.as_int(other);
        let is_long = |low_bits: u32| operand == left && low_bits > Tuning::LANE_BITS && low_bits < bits;
        let is_long_divisor = operand == left && stride > 0 && constant.is_none_or(|it| it > 1 << Tuning::LANE_BITS);

        let (sign, predicate, shape) = match *op {
            Op::Compare(relation, ..) if shapes.is_uniform(other) => (relation.sign(), Misses(other), Uniform),
            Op::Compare(relation, ..) => (relation.sign(), Parallel(other), Uniform),
            Op::Select(condition, ..) if is_edge_test(function, shapes, condition) => {
                (None, Selected(condition, operand == left), Affine(stride))
            }
            Op::Binary(op @ (UDiv | SDiv), ..) if is_long_divisor => (Some(op.sign()), SameQuotient(other), Uniform),
            Op::Binary(op @ (URem | SRem), ..) if is_long_divisor => {
                (Some(op.sign()), SameQuotient(other), Affine(stride))
            }
            Op::Binary(LShr | AShr, ..) => {
                (None, SameHighBits(u32::try_from(constant?).ok().filter(|&count| is_long(count))?), Uniform)
            }
            Op::Binary(And, ..) => match constant? {
                mask if is_long(mask.trailing_zeros()) => (None, SameHighBits(mask.trailing_zeros()), Uniform),
                mask if is_long(mask.trailing_ones()) => (None, SameHighBits(mask.trailing_ones()), Affine(stride)),
                _ => return None,
            },
            Op::Binary(op @ (SMin | UMin), ..) => (Some(op.sign()), AtMost(other), Affine(stride)),
            Op::Binary(op @ (SMax | UMax), ..) => (Some(op.sign()), AtLeast(other), Affine(stride)),
            _ => return None,
        };
        Some(Guard { operand, stride, sign, predicate, shape })
    }

    /// Whether the instruction is just its operand, where the predicate holds.
    pub fn leaves_operand(&self) -> bool {
        matches!(self.predicate, Predicate::AtMost(_) | Predicate::AtLeast(_) | Predicate::Selected(..))
    }
}

/// Whether a condition is uniform only by a guard of its own, as in `x == 0 ? width - 1 : x - 1`.
fn is_edge_test(function: &Function, shapes: &Shapes, condition: Value) -> bool {
    shapes.is_uniform(condition)
        && matches!(*function.op(condition), Op::Compare(_, left, _) if !shapes.is_uniform(left))
}
