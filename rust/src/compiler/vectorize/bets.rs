//! What holds for most vectors of work-items, such as that `i < n` is the same in all lanes, or that `clamp(x, …)`
//! leaves them all as they are.
//!
//! Each bet is about an operand whose lanes are evenly spaced, so a test of the first and the last lane settles it.

use super::shape::{LANE_BITS, Shape};
use crate::compiler::llvm::{IntPredicate, Opcode, Value};

/// Keeps a stride times the lanes far from overflow.
const LARGEST_STRIDE: u64 = 1 << 16;

#[derive(Clone, Copy)]
pub struct Bet {
    /// The operand that is evenly spaced, and its stride.
    pub spaced: Value,
    pub stride: i64,
    /// Whether its lanes are taken to be signed or not, and must then not wrap. `None` if that makes no difference.
    pub is_signed: Option<bool>,
    pub claim: Claim,
    /// The instruction's, if the claim holds.
    pub shape: Shape,
}

#[derive(Clone, Copy)]
pub enum Claim {
    /// This uniform value is not among the lanes, nor between them.
    Misses(Value),
    /// This value has the same stride, and does not wrap either.
    KeepsPace(Value),
    AtMost(Value),
    AtLeast(Value),
    /// All lanes have one quotient by this uniform value.
    SameQuotient(Value),
    /// All lanes agree but for this many low bits.
    SameHighBits(u32),
    /// This uniform condition has this value.
    Is(Value, bool),
}

impl Bet {
    pub fn on(instruction: Value, shape_of: impl Fn(Value) -> Shape) -> Option<Bet> {
        use {Claim::*, Opcode::*, Shape::*};
        let opcode = instruction.opcode()?;
        let operands = instruction.operands();
        let &[left, right] = &operands[usize::from(opcode == LLVMSelect).min(operands.len())..] else { return None };
        let (spaced, stride, other) = match (shape_of(left), shape_of(right)) {
            (Affine(stride), Uniform) => (left, stride, right),
            (Uniform, Affine(stride)) => (right, stride, left),
            (Affine(stride), Affine(other)) if stride == other && opcode == LLVMICmp => (left, stride, right),
            _ => return None,
        };
        if !matches!(spaced.ty().bits(), 32 | 64) || stride.unsigned_abs() > LARGEST_STRIDE {
            return None;
        }
        // A smaller period would end within most vectors.
        let is_long = |bits: u32| spaced == left && bits > LANE_BITS && bits < spaced.ty().bits();
        let is_long_divisor = spaced == left && stride > 0 && other.as_int().is_none_or(|it| it > 1 << LANE_BITS);

        let (is_signed, claim, shape) = match opcode {
            LLVMICmp => {
                let claim = if shape_of(other) == Uniform { Misses(other) } else { KeepsPace(other) };
                (signedness(instruction.int_predicate()), claim, Uniform)
            }
            LLVMSelect if is_edge_test(operands[0], &shape_of) => {
                (None, Is(operands[0], spaced == left), Affine(stride))
            }
            LLVMUDiv | LLVMSDiv if is_long_divisor => (Some(opcode == LLVMSDiv), SameQuotient(other), Uniform),
            LLVMURem | LLVMSRem if is_long_divisor => (Some(opcode == LLVMSRem), SameQuotient(other), Affine(stride)),
            LLVMLShr | LLVMAShr => {
                (None, SameHighBits(u32::try_from(other.as_int()?).ok().filter(|&it| is_long(it))?), Uniform)
            }
            LLVMAnd => match other.as_int()? {
                mask if is_long(mask.trailing_zeros()) => (None, SameHighBits(mask.trailing_zeros()), Uniform),
                mask if is_long(mask.trailing_ones()) => (None, SameHighBits(mask.trailing_ones()), Affine(stride)),
                _ => return None,
            },
            LLVMCall => match instruction.intrinsic()?.as_str() {
                name @ ("llvm.smin" | "llvm.umin") => (Some(name == "llvm.smin"), AtMost(other), Affine(stride)),
                name @ ("llvm.smax" | "llvm.umax") => (Some(name == "llvm.smax"), AtLeast(other), Affine(stride)),
                _ => return None,
            },
            _ => return None,
        };
        Some(Bet { spaced, stride, is_signed, claim, shape })
    }
}

fn signedness(relation: IntPredicate) -> Option<bool> {
    use IntPredicate::*;
    match relation {
        LLVMIntEQ | LLVMIntNE => None,
        _ => Some(matches!(relation, LLVMIntSLT | LLVMIntSLE | LLVMIntSGT | LLVMIntSGE)),
    }
}

/// Whether a condition is uniform only by a bet, as in `x == 0 ? width - 1 : x - 1`.
fn is_edge_test(condition: Value, shape_of: &impl Fn(Value) -> Shape) -> bool {
    shape_of(condition) == Shape::Uniform
        && condition.is_a(Opcode::LLVMICmp)
        && shape_of(condition.operand(0)) != Shape::Uniform
}
