//! Values across lanes, and masks.

use super::{Emitter, Plan};
use crate::compiler::llvm::{Context, Type, Value};
use crate::compiler::vectorize::shape::Shape;

/// Without mask registers, LLVM would pack a vector of `i1` at each block's end and unpack it at the next's start.
/// So a mask has the width of the values that it mostly selects between.
pub fn mask_type(context: &Context, plan: Plan) -> Type {
    if plan.cpu.has_mask_registers() || plan.lanes == 1 {
        return context.int(1).vector(plan.lanes);
    }
    let varying = plan.order.all_instructions().filter(|&it| plan.shapes.of(it) == Shape::Varying);
    let votes_for_doubles: i64 = varying
        .map(|it| it.ty())
        .map(|ty| i64::from(ty.is_float() && ty.bits() == 64) - i64::from(ty.bits() == 32))
        .sum();
    context.int(if votes_for_doubles > 0 { 64 } else { 32 }).vector(plan.lanes)
}

impl Emitter<'_, '_> {
    pub(super) fn shape(&self, value: Value) -> Shape {
        self.plan.shapes.of(value)
    }

    /// The type of what stands for a value of the item function.
    pub(super) fn stand_in_type(&self, value: Value) -> Type {
        match value.ty() {
            ty if self.shape(value).is_exact() => ty,
            ty if ty.is_bool() => self.mask_type,
            ty => ty.vector(self.lanes),
        }
    }

    /// Takes a scalar, a vector, or for truth values a mask.
    pub(super) fn define(&mut self, value: Value, mut stand_in: Value) {
        if self.shape(value).is_exact() {
            if stand_in.ty().is_vector() {
                stand_in = self.builder.member(stand_in, 0);
            }
        } else {
            stand_in = if stand_in.ty().is_vector() { stand_in } else { self.splat(stand_in) };
            stand_in = if value.ty().is_bool() { self.to_mask(stand_in) } else { stand_in };
        }
        self.values.insert(value, stand_in);
    }

    /// The first lane of a uniform or affine value.
    pub(super) fn scalar(&self, value: Value) -> Value {
        debug_assert!(self.shape(value).is_exact());
        match value {
            _ if value.is_undefined() => value.ty().zero(),
            _ if value.is_constant() => value,
            _ => self.values[&value],
        }
    }

    /// All lanes of a value; a mask if it is a truth value.
    pub(super) fn vector(&self, value: Value) -> Value {
        match self.shape(value) {
            Shape::Uniform if value.ty().is_bool() => {
                self.splat(self.builder.resize(self.scalar(value), self.mask_type.bits(), true))
            }
            Shape::Uniform => self.splat(self.scalar(value)),
            Shape::Affine(stride) => self.counting(self.scalar(value), stride),
            _ => self.values[&value],
        }
    }

    pub(super) fn vectors(&self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|&value| self.vector(value)).collect()
    }

    pub(super) fn splat(&self, scalar: Value) -> Value {
        self.builder.splat(scalar, self.lanes)
    }

    /// `first`, `first + stride` and so on.
    pub(super) fn counting(&self, first: Value, stride: i64) -> Value {
        let steps: Vec<Value> = (0..self.lanes as i64).map(|lane| first.ty().int(lane.wrapping_mul(stride))).collect();
        self.builder.add(self.splat(first), Value::constant_vector(&steps))
    }

    pub(super) fn to_mask(&self, truths: Value) -> Value {
        self.builder.resize(truths, self.mask_type.bits(), true)
    }

    pub(super) fn truths(&self, mask: Value) -> Value {
        if mask.ty().bits() == 1 { mask } else { self.builder.slt(mask, mask.ty().zero()) }
    }

    pub(super) fn all_active(&self) -> bool {
        self.mask == self.mask_type.int(-1)
    }

    /// `chosen` in the lanes of `mask`, and `other` elsewhere.
    pub(super) fn blend(&self, mask: Value, chosen: Value, other: Value) -> Value {
        match mask {
            _ if mask == mask.ty().int(-1) => chosen,
            // LLVM can't see that a mask from another block has all its bits equal.
            _ if other.is_zero() && chosen.ty() == mask.ty() => self.builder.and(mask, chosen),
            _ => self.builder.select(self.truths(mask), chosen, other),
        }
    }

    /// The active lanes in which `truths` holds.
    pub(super) fn active_where(&self, truths: Value) -> Value {
        self.builder.and(self.mask, self.to_mask(truths))
    }

    /// One bit for each lane.
    pub(super) fn bits(&self, mask: Value) -> Value {
        let bits = self.builder.bitcast(self.truths(mask), self.context.int(mask.ty().count() as u32));
        self.builder.resize(bits, 64, false)
    }

    /// Combines the halves of a vector until `count` elements remain.
    pub(super) fn fold(&self, mut vector: Value, count: u64, combine: impl Fn(Value, Value) -> Value) -> Value {
        while vector.ty().count() > count {
            let half = vector.ty().count() / 2;
            vector = combine(self.builder.pick(vector, 0..half), self.builder.pick(vector, half..2 * half));
        }
        vector
    }

    fn mask_lanes_per_register(&self) -> u64 {
        32 * self.plan.cpu.native_lanes() / u64::from(self.mask_type.bits().max(32))
    }

    pub(super) fn any(&self, mask: Value) -> Value {
        let folded = self.fold(mask, self.mask_lanes_per_register(), |low, high| self.builder.or(low, high));
        self.builder.ne(self.bits(folded), self.builder.i64(0))
    }

    pub(super) fn all(&self, mask: Value) -> Value {
        let folded = self.fold(mask, self.mask_lanes_per_register(), |low, high| self.builder.and(low, high));
        self.builder.eq(self.bits(folded), self.builder.i64((u64::MAX >> (64 - folded.ty().count())) as i64))
    }

    /// Whether all lanes are below a scalar, without sign.
    pub(super) fn all_below(&self, vector: Value, limit: Value) -> Value {
        let builder = self.builder;
        let count = if vector.ty().bits() == 32 { self.plan.cpu.native_lanes() } else { self.lanes };
        let highest = self.fold(vector, count, |low, high| builder.apply("llvm.umax", &[low, high]));
        self.all(self.to_mask(builder.ult(highest, builder.splat(limit, highest.ty().count()))))
    }

    /// The element of the last active lane.
    pub(super) fn last_active(&self, vector: Value) -> Value {
        let above = self.builder.apply("llvm.ctlz", &[self.bits(self.mask), self.builder.bool(true)]);
        self.builder.extract(vector, self.builder.sub(self.builder.i64(63), above))
    }

    /// `bits` must not be 0.
    pub(super) fn lowest_bit(&self, bits: Value) -> Value {
        self.builder.apply("llvm.cttz", &[bits, self.builder.bool(true)])
    }
}
