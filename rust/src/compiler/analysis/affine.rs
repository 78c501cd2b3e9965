//! Integers as sums of constant multiples of other values.
//!
//! [`summands`] is the one table of which instructions are affine. Strides across lanes, recurrences and the
//! [`AffineForm`] of an offset all come from it.

use crate::compiler::ir::{BinaryOp, Conversion, Function, Op, Sign, Type, Value};
use crate::compiler::tuning::Tuning;
use smallvec::{SmallVec, smallvec};

/// An instruction as a sum of its operands, each times a constant. It is exact, modulo the instruction's width.
pub fn summands(function: &Function, value: Value) -> Option<SmallVec<[(Value, i64); 2]>> {
    let Op::Binary(op, left, right) = *function.op(value) else { return None };
    let is_count = |count: &i64| (0..function.ty(value).bits().min(63).into()).contains(count);
    Some(match op {
        BinaryOp::Add => smallvec![(left, 1), (right, 1)],
        BinaryOp::Sub => smallvec![(left, 1), (right, -1)],
        BinaryOp::Mul => smallvec![(left, function.as_int(right)?)],
        BinaryOp::Shl => smallvec![(left, 1 << function.as_int(right).filter(is_count)?)],
        _ => return None,
    })
}

/// `constant` plus the terms, as a 64-bit integer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AffineForm {
    /// In the order in which the expression has them.
    pub terms: Vec<Term>,
    pub constant: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub value: Value,
    /// How a 32-bit value is extended before it is multiplied.
    pub extension: Option<Sign>,
    pub factor: i64,
}

impl AffineForm {
    /// Equals the 64-bit `offset` whatever its operands are. A value that `keeps` picks is not taken apart.
    pub fn exact(function: &Function, offset: Value, keeps: &dyn Fn(Value) -> bool) -> AffineForm {
        Expansion { function, keeps, enters_extensions: false }.of(offset)
    }

    /// Also takes apart the 32-bit sums that are extended, which shows that `a[i]` and `a[i + 1]` are neighbours.
    ///
    /// A sum inside a sign extension is taken not to wrap. If it does, the index is about 2^31 elements away, and C
    /// leaves the access undefined. So this form may choose between offsets, but never stands in for a bounds check.
    pub fn without_overflow(function: &Function, offset: Value) -> AffineForm {
        Expansion { function, keeps: &|_| false, enters_extensions: true }.of(offset)
    }
}

struct Expansion<'a> {
    function: &'a Function,
    keeps: &'a dyn Fn(Value) -> bool,
    enters_extensions: bool,
}

impl Expansion<'_> {
    fn of(&self, value: Value) -> AffineForm {
        let mut form = AffineForm::default();
        self.add(&mut form, Term { value, extension: None, factor: 1 }, 0);
        form
    }

    fn add(&self, form: &mut AffineForm, term: Term, depth: u32) {
        let (function, is_unsigned) = (self.function, term.extension == Some(Sign::Unsigned));
        // `as_int` extends with the sign, so a negative constant is another number inside an unsigned extension.
        if let Some(constant) = function.as_int(term.value).filter(|&it| it >= 0 || !is_unsigned) {
            form.constant = form.constant.wrapping_add(constant.wrapping_mul(term.factor));
            return;
        }
        let distributes = |parts: &SmallVec<[(Value, i64); 2]>| {
            !is_unsigned || function[term.value].never_wraps_unsigned && parts.iter().all(|&(_, factor)| factor >= 0)
        };
        let may_expand = depth < Tuning::MAX_SEARCH_DEPTH && !(self.keeps)(term.value);
        match *function.op(term.value) {
            Op::Convert(Conversion::Extend(sign), value)
                if may_expand && self.enters_extensions && function.ty(value) == Type::Int(32) =>
            {
                self.add(form, Term { value, extension: Some(sign), ..term }, depth + 1)
            }
            _ if may_expand && let Some(parts) = summands(function, term.value).filter(distributes) => {
                for (value, factor) in parts {
                    self.add(form, Term { value, factor: term.factor.wrapping_mul(factor), ..term }, depth + 1);
                }
            }
            _ => form.terms.push(term),
        }
    }
}
