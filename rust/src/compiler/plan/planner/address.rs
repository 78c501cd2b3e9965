//! Splits an offset into what all lanes have in common and one index, of 32 bits if it can be.

use super::bounds::upper_bound;
use super::context::VersionContext;
use crate::abi::IndexType;
use crate::compiler::analysis::affine::{AffineForm, Term, summands};
use crate::compiler::analysis::shape::Shape;
use crate::compiler::ir::{BinaryOp, Conversion, Function, Op, Sign, Value};
use crate::compiler::plan::accesses::{Address, Index};
use smallvec::smallvec;

/// Keeps products of strides, scales and lane counts far from overflow.
const MAX_FACTOR: i64 = 1 << 24;
/// A check of 32-bit indices lets no more pass.
const MAX_BOUNDED_OFFSET: u64 = 1 << 30;

pub fn plan_address(context: &VersionContext, offset: Value) -> Address {
    let whole = || Address { index: Some(index(context, offset, IndexType::Wide, 1)), ..Address::default() };
    match context.shape(offset) {
        Shape::Uniform => common_only(context, offset),
        Shape::Affine(_) => whole(),
        Shape::Likely(_) | Shape::Varying => {
            with_narrow_index(context, offset).or_else(|| with_bounded_index(context, offset)).unwrap_or_else(whole)
        }
    }
}

/// The bytes from each lane's offset to the next's.
pub fn stride_bytes(index: Index) -> Option<i64> {
    index.stride.filter(|stride| stride.unsigned_abs() <= MAX_FACTOR as u64).map(|stride| stride * index.scale)
}

fn common_only(context: &VersionContext, offset: Value) -> Address {
    let function = context.function;
    match summands(function, offset).as_deref() {
        Some(&[(number, scale)])
            if is_addressing_scale(scale) && context.is_uniform(number) && extended(function, number).is_some() =>
        {
            Address { common: smallvec![(number, scale)], counts_elements: true, ..Address::default() }
        }
        _ => Address { common: smallvec![(offset, 1)], ..Address::default() },
    }
}

fn with_narrow_index(context: &VersionContext, offset: Value) -> Option<Address> {
    let AffineForm { terms, constant } = AffineForm::exact(context.function, offset, &|it| context.is_uniform(it));
    let (uniform, varying): (Vec<Term>, Vec<Term>) = terms.into_iter().partition(|it| context.is_uniform(it.value));
    let &[Term { value, factor: scale @ 1..=MAX_FACTOR, .. }] = &varying[..] else { return None };
    let (narrow, ty) = extended(context.function, value)?;
    let index = index(context, narrow, ty, scale);
    let is_index_alone = uniform.is_empty() && constant == 0;
    Some(Address {
        common: uniform.iter().map(|term| (term.value, term.factor)).collect(),
        constant,
        index: Some(index),
        counts_elements: is_index_alone && is_addressing_scale(scale) && index.stride.is_some_and(|it| it >= 0),
    })
}

/// For `tile[y][x + 1]`, where both subscripts vary. Their sum is then an index that the neighbouring accesses share.
fn with_bounded_index(context: &VersionContext, mut offset: Value) -> Option<Address> {
    let is_small = |value| upper_bound(context, value) < MAX_BOUNDED_OFFSET;
    let mut address = is_small(offset).then(Address::default)?;
    while let Op::Binary(BinaryOp::Add, left, right) = *context.function.op(offset)
        && let Some((common, rest)) = [(left, right), (right, left)].into_iter().find(|it| context.is_uniform(it.0))
    {
        match context.function.as_int(common) {
            Some(constant) => address.constant = address.constant.wrapping_add(constant),
            None => address.common.push((common, 1)),
        }
        offset = rest;
    }
    let index = Index { is_exact: false, ..index(context, offset, IndexType::Unsigned32, 1) };
    is_small(offset).then_some(Address { index: Some(index), ..address })
}

/// The integer of 8 to 32 bits that a value extends.
fn extended(function: &Function, value: Value) -> Option<(Value, IndexType)> {
    let Op::Convert(Conversion::Extend(sign), narrow) = *function.op(value) else { return None };
    let ty = if sign == Sign::Signed { IndexType::Signed32 } else { IndexType::Unsigned32 };
    (8..=32).contains(&function.ty(narrow).bits()).then_some((narrow, ty))
}

fn is_addressing_scale(scale: i64) -> bool {
    matches!(scale, 2 | 4 | 8)
}

fn index(context: &VersionContext, value: Value, ty: IndexType, scale: i64) -> Index {
    // A narrower index wraps too easily for its stride to hold once it is extended.
    let (shape, is_wide_enough) = (context.shape(value), context.function.ty(value).bits() >= 32);
    Index { value, ty, scale, stride: shape.stride(), is_exact: shape.is_exact() && is_wide_enough }
}
