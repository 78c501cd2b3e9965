//! Divides vectors of integers. An inactive lane may have any divisor, and must not trap.

use super::active::Active;
use super::arithmetic::binary;
use super::branches::Branches;
use crate::compiler::ir::{self, BinaryOp, Op, Sign};
use crate::compiler::llvm::Opcode::*;
use crate::compiler::llvm::{Builder, Type, Value};
use crate::compiler::plan::Division;

/// For a dividend of this many bits, the excess and the roundings in [`Divider::ratio`] stay below one divisor's worth.
const EXACT_QUOTIENT_BITS: i64 = 48;

pub fn divide(active: Active, instruction: ir::Value, plan: Division) -> Value {
    let Op::Binary(op, dividend, divisor) = *active.values.function.op(instruction) else { unreachable!("a division") };
    let divider = Divider {
        active,
        op,
        dividends: active.values.vector(dividend),
        divisors: active.values.vector(divisor),
        shared_divisor: active.values.is_uniform(divisor).then(|| active.values.scalar(divisor)),
    };
    match plan {
        Division::ByConstant(constant) => divider.by_constant(constant),
        Division::ThroughDouble => divider.through_double(),
        Division::ThroughDoubleIfSmall => divider.through_double_if_small(),
        Division::EachLane => divider.each_lane(),
    }
}

struct Divider<'a> {
    active: Active<'a>,
    op: BinaryOp,
    dividends: Value,
    divisors: Value,
    shared_divisor: Option<Value>,
}

impl Divider<'_> {
    fn wants_quotient(&self) -> bool {
        matches!(self.op, BinaryOp::UDiv | BinaryOp::SDiv)
    }

    /// A `double`, or a vector of them, as `like` is.
    fn doubles(&self, like: Value) -> Type {
        like.ty().with_element(self.active.builder.context().double())
    }

    /// A `double` holds the quotient of two 32-bit integers exactly enough.
    fn through_double(&self) -> Value {
        let (builder, bits, is_signed) =
            (self.active.builder, self.dividends.ty().bits(), self.op.sign() == Sign::Signed);
        // Only signed integers convert quickly on every target, so unsigned ones are moved into their range.
        let is_biased = !is_signed && bits == 32;
        let flip = |value: Value| builder.xor(value, value.ty().int(i32::MIN.into()));
        let bias = |like: Value| self.doubles(like).float(2f64.powi(31));
        let to_double = |value: Value| {
            let convert = |value| builder.cast(LLVMSIToFP, builder.resize(value, 32, is_signed), self.doubles(value));
            if is_biased { builder.binary(LLVMFAdd, convert(flip(value)), bias(value)) } else { convert(value) }
        };
        let truncate = |ratio: Value| builder.freeze(builder.cast(LLVMFPToSI, ratio, ratio.ty().with_int_bits(32)));
        let ratio = self.ratio(to_double);
        let quotient = match is_biased {
            true => flip(truncate(builder.binary(LLVMFSub, builder.apply("llvm.floor", &[ratio]), bias(ratio)))),
            false => builder.resize(truncate(ratio), bits, false),
        };
        if self.wants_quotient() { quotient } else { builder.sub(self.dividends, builder.mul(quotient, self.divisors)) }
    }

    /// Indices of type `size_t` are nearly always small enough.
    fn through_double_if_small(&self) -> Value {
        let (Active { builder, simd, .. }, ty) = (self.active, self.dividends.ty());
        let (large, done) = (builder.new_block("large"), builder.new_block(""));
        let high_bits = builder.lshr(builder.or(self.dividends, self.divisors), ty.int(EXACT_QUOTIENT_BITS));
        builder.branch_if(builder.not(simd.any(self.active.lanes_where(builder.ne(high_bits, ty.zero())))), large);

        // An integer below 2^52 is the significand of its sum with 2^52.
        let shifter = |like: Value| self.doubles(like).float((1u64 << 52) as f64);
        let to_double = |value: Value| {
            let sum = builder.or(value, builder.bitcast(shifter(value), value.ty()));
            builder.binary(LLVMFSub, builder.bitcast(sum, self.doubles(value)), shifter(value))
        };
        let mut result = builder.apply("llvm.floor", &[self.ratio(to_double)]);
        if !self.wants_quotient() {
            let (dividends, divisors) = (to_double(self.dividends), to_double(self.divisors));
            result = builder.binary(LLVMFSub, dividends, builder.binary(LLVMFMul, result, divisors));
        }
        let sum = builder.bitcast(builder.binary(LLVMFAdd, result, shifter(result)), ty);
        let small = (builder.and(sum, ty.int((1 << 52) - 1)), builder.block());
        builder.jump(done);

        builder.at_end(large);
        let each = self.each_lane();
        builder.fall_to(done);
        builder.phi(ty, &[small, (each, large)])
    }

    /// A quotient whose whole part is exact. `to_double` converts a scalar or a vector of integers.
    fn ratio(&self, to_double: impl Fn(Value) -> Value) -> Value {
        let (builder, dividends) = (self.active.builder, to_double(self.dividends));
        let Some(divisor) = self.shared_divisor else {
            return builder.binary(LLVMFDiv, dividends, to_double(self.divisors));
        };
        // The excess outweighs both roundings, so that a whole quotient is never missed from below.
        let just_over_one = builder.context().double().float(1.0 + 4.0 * f64::EPSILON);
        let reciprocal = builder.binary(LLVMFDiv, just_over_one, to_double(divisor));
        builder.binary(LLVMFMul, dividends, self.active.simd.splat(reciprocal))
    }

    fn each_lane(&self) -> Value {
        let Active { builder, simd, mask, .. } = self.active;
        binary(builder, self.op, self.dividends, simd.blend(mask, self.divisors, self.divisors.ty().int(1)))
    }

    /// By Granlund and Montgomery, "Division by Invariant Integers using Multiplication", PLDI 1994, figure 4.1.
    fn by_constant(&self, divisor: i64) -> Value {
        let (builder, ty, is_signed) = (self.active.builder, self.dividends.ty(), self.op.sign() == Sign::Signed);
        let signs = if is_signed { builder.binary(LLVMAShr, self.dividends, ty.int(63)) } else { ty.zero() };
        let times_sign = |value| builder.sub(builder.xor(value, signs), signs);
        let magnitudes = times_sign(self.dividends);
        let by = u128::from(if is_signed { divisor.unsigned_abs() } else { divisor as u64 });

        let bits = by.next_power_of_two().ilog2();
        let high = high_product(builder, magnitudes, ((((1 << bits) - by) << 64) / by + 1) as u64);
        let sum = builder.add(high, builder.lshr(builder.sub(magnitudes, high), ty.int(1)));
        let quotient = builder.lshr(sum, ty.int(i64::from(bits) - 1));
        match self.wants_quotient() {
            false => times_sign(builder.sub(magnitudes, builder.mul(quotient, ty.int(by as i64)))),
            true if is_signed && divisor < 0 => builder.sub(ty.zero(), times_sign(quotient)),
            true => times_sign(quotient),
        }
    }
}

/// The upper 64 bits of each product. Vector units multiply only 32 bits by 32.
fn high_product(builder: &Builder, vector: Value, factor: u64) -> Value {
    let ty = vector.ty();
    let (low, high) = (|it| builder.and(it, ty.int(u32::MAX.into())), |it| builder.lshr(it, ty.int(32)));
    let factor = ty.int(factor as i64);
    let cross = builder.add(builder.mul(high(vector), low(factor)), high(builder.mul(low(vector), low(factor))));
    let carry = high(builder.add(builder.mul(low(vector), high(factor)), low(cross)));
    builder.add(builder.add(builder.mul(high(vector), high(factor)), high(cross)), carry)
}
