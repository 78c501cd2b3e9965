//! Upper bounds on integers, which spare the checks of small indices into objects of known size.
//!
//! A bound holds in every lane, active or not. So it relies on no flag, and on no branch that lanes may take
//! differently. That is why LLVM's scalar evolution can't stand in for it.

use super::induction::InductionVariable;
use crate::abi::SUB_GROUP_ITEMS;
use crate::compiler::ir::{BinaryOp, Conversion, Function, Id, Op, Sign, Value};
use crate::compiler::tuning::Tuning;

#[derive(Clone, Copy)]
pub struct Ranges<'a> {
    pub function: &'a Function,
    /// The positions along each dimension of a group, counting the lanes past a row's end.
    pub group_extent: Option<[u64; 3]>,
}

impl Ranges<'_> {
    /// Of a value of up to 64 bits, read without a sign.
    pub fn upper_bound(self, value: Value) -> u64 {
        self.bound(value, 0)
    }

    fn highest_of_type(self, value: Value) -> u64 {
        u64::MAX >> 64u32.saturating_sub(self.function.ty(value).bits())
    }

    fn bound(self, value: Value, depth: u32) -> u64 {
        let highest = self.highest_of_type(value);
        match self.function.as_int(value) {
            Some(constant) => constant as u64 & highest,
            // A bound beyond the type means that the operation may wrap.
            None => self.derive(value, depth).map_or(highest, |bound| bound.min(highest)),
        }
    }

    fn derive(self, value: Value, depth: u32) -> Option<u64> {
        use BinaryOp::*;
        let (function, bits) = (self.function, self.function.ty(value).bits());
        if depth >= Tuning::MAX_SEARCH_DEPTH || bits > 64 {
            return None;
        }
        let of = |operand| self.bound(operand, depth + 1);
        let constant = |operand| u64::try_from(function.as_int(operand)?).ok();
        let count = |operand| constant(operand).filter(|&count| count < bits.into());
        match *function.op(value) {
            Op::Binary(Add | Or | Xor, left, right) => of(left).checked_add(of(right)),
            Op::Binary(Mul, left, right) => of(left).checked_mul(of(right)),
            Op::Binary(Shl, left, right) => of(left).checked_mul(1 << count(right)?),
            Op::Binary(LShr, left, right) => Some(of(left) >> count(right)?),
            Op::Binary(UDiv, left, right) => of(left).checked_div(constant(right)?),
            Op::Binary(URem, _, right) => constant(right)?.checked_sub(1),
            Op::Binary(And | UMin, left, right) => Some(of(left).min(of(right))),
            Op::Select(_, if_true, if_false) => Some(of(if_true).max(of(if_false))),
            Op::Convert(Conversion::Truncate | Conversion::Extend(Sign::Unsigned), operand) => Some(of(operand)),
            Op::Convert(Conversion::Extend(Sign::Signed), operand) => {
                Some(of(operand)).filter(|&bound| bound <= self.highest_of_type(operand) / 2)
            }
            // All lanes go through a constant count together.
            Op::Phi(_) => {
                let count = InductionVariable::at(function, value)?.constant_count(function)?;
                (count.start >= 0).then_some(count.last as u64)
            }
            Op::Id(Id::Position(dimension)) => Some(self.group_extent?[dimension] - 1),
            Op::Id(Id::Lane) => Some(SUB_GROUP_ITEMS - 1),
            _ => None,
        }
    }
}
