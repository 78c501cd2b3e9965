//! Divides vectors of integers, for which x86 has no instruction.

use super::Emitter;
use crate::compiler::llvm::{Opcode, Value};
use crate::compiler::vectorize::shape::Shape;
use Opcode::*;

/// For a dividend of this many bits, the excess and the roundings in [`Emitter::ratio`] stay below one divisor's worth.
const EXACT_QUOTIENT_BITS: i64 = 48;

/// Whether the code generator makes good vector code of a division by this. It would take 64-bit lanes one by one.
pub(super) fn suits_llvm(divisor: Value) -> bool {
    let suits = |constant: i64| divisor.ty().bits() != 64 || constant.unsigned_abs().is_power_of_two();
    divisor.as_int().is_some_and(|constant| constant != 0 && constant != -1 && suits(constant))
}

impl Emitter<'_, '_> {
    /// A `double` holds the quotient of two 32-bit integers exactly enough.
    pub(super) fn divide(&self, opcode: Opcode, dividend: Value, divisor: Value) -> Value {
        let (builder, bits) = (self.builder, dividend.ty().bits());
        let (numerators, denominators) = (self.vector(dividend), self.vector(divisor));
        if bits == 64 {
            return match divisor.as_int().filter(|it| it.unsigned_abs() > 1) {
                Some(constant) => self.divide_by_constant(opcode, numerators, constant),
                None => self.divide_wide(opcode, numerators, divisor),
            };
        }
        if bits > 32 {
            return self.divide_each(opcode, numerators, denominators);
        }
        let is_signed = matches!(opcode, LLVMSDiv | LLVMSRem);
        // Before AVX-512 only signed integers convert quickly, so unsigned ones are moved into their range.
        let is_biased = !is_signed && bits == 32;
        let flip = |value: Value| builder.xor(value, value.ty().int(i32::MIN.into()));
        let bias = |like: Value| like.ty().with_element(self.context.double()).float(2f64.powi(31));
        let double = |value: Value| {
            let convert = |value| builder.cast(LLVMSIToFP, builder.resize(value, 32, is_signed), bias(value).ty());
            if is_biased { builder.binary(LLVMFAdd, convert(flip(value)), bias(value)) } else { convert(value) }
        };
        let truncate = |ratio: Value| builder.freeze(builder.cast(LLVMFPToSI, ratio, ratio.ty().with_int_bits(32)));
        let ratio = self.ratio(double(numerators), divisor, double);
        let quotient = match is_biased {
            true => flip(truncate(builder.binary(LLVMFSub, builder.apply("llvm.floor", &[ratio]), bias(ratio)))),
            false => builder.resize(truncate(ratio), bits, false),
        };
        match opcode {
            LLVMUDiv | LLVMSDiv => quotient,
            _ => builder.sub(numerators, builder.mul(quotient, denominators)),
        }
    }

    /// By Granlund and Montgomery, "Division by Invariant Integers using Multiplication", PLDI 1994, figure 4.1.
    fn divide_by_constant(&self, opcode: Opcode, numerators: Value, divisor: i64) -> Value {
        let (builder, ty, is_signed) = (self.builder, numerators.ty(), matches!(opcode, LLVMSDiv | LLVMSRem));
        let signs = if is_signed { builder.binary(LLVMAShr, numerators, ty.int(63)) } else { ty.zero() };
        let times_sign = |value| builder.sub(builder.xor(value, signs), signs);
        let (magnitudes, by) =
            (times_sign(numerators), u128::from(if is_signed { divisor.unsigned_abs() } else { divisor as u64 }));

        let bits = by.next_power_of_two().ilog2();
        let high = self.high_product(magnitudes, ((((1 << bits) - by) << 64) / by + 1) as u64);
        let sum = builder.add(high, builder.lshr(builder.sub(magnitudes, high), ty.int(1)));
        let quotient = builder.lshr(sum, ty.int(i64::from(bits) - 1));
        match opcode {
            LLVMURem | LLVMSRem => times_sign(builder.sub(magnitudes, builder.mul(quotient, ty.int(by as i64)))),
            LLVMSDiv if divisor < 0 => builder.sub(ty.zero(), times_sign(quotient)),
            _ => times_sign(quotient),
        }
    }

    /// The upper 64 bits of each product, from the 32-bit multiplications that x86 has.
    fn high_product(&self, vector: Value, factor: u64) -> Value {
        let (builder, ty) = (self.builder, vector.ty());
        let (low, high) = (|it| builder.and(it, ty.int(u32::MAX.into())), |it| builder.lshr(it, ty.int(32)));
        let factor = ty.int(factor as i64);
        let cross = builder.add(builder.mul(high(vector), low(factor)), high(builder.mul(low(vector), low(factor))));
        let carry = high(builder.add(builder.mul(low(vector), high(factor)), low(cross)));
        builder.add(builder.add(builder.mul(high(vector), high(factor)), high(cross)), carry)
    }

    /// Indices of type `size_t` are nearly always small enough for the same.
    fn divide_wide(&self, opcode: Opcode, numerators: Value, divisor: Value) -> Value {
        let (builder, denominators) = (self.builder, self.vector(divisor));
        let (large, done) = (builder.new_block("large"), builder.new_block(""));
        let high_bits = builder.lshr(builder.or(numerators, denominators), numerators.ty().int(EXACT_QUOTIENT_BITS));
        self.require(builder.not(self.any(self.active_where(builder.ne(high_bits, high_bits.ty().zero())))), large);

        // An integer below 2^52 is the significand of its sum with 2^52.
        let shifter = |like: Value| like.ty().with_element(self.context.double()).float((1u64 << 52) as f64);
        let double = |value: Value| {
            let sum = builder.or(value, builder.bitcast(shifter(value), value.ty()));
            builder.binary(LLVMFSub, builder.bitcast(sum, shifter(value).ty()), shifter(value))
        };
        let quotient = builder.apply("llvm.floor", &[self.ratio(double(numerators), divisor, double)]);
        let result = match opcode {
            LLVMUDiv | LLVMSDiv => quotient,
            _ => builder.binary(LLVMFSub, double(numerators), builder.binary(LLVMFMul, quotient, double(denominators))),
        };
        let sum = builder.bitcast(builder.binary(LLVMFAdd, result, shifter(result)), numerators.ty());
        let small = (builder.and(sum, sum.ty().int((1 << 52) - 1)), builder.block());
        builder.jump(done);

        builder.at_end(large);
        let each = self.divide_each(opcode, numerators, denominators);
        self.fall_to(done);
        builder.phi(each.ty(), &[small, (each, large)])
    }

    fn divide_each(&self, opcode: Opcode, numerators: Value, denominators: Value) -> Value {
        self.builder.binary(opcode, numerators, self.blend(self.mask, denominators, denominators.ty().int(1)))
    }

    /// A quotient whose whole part is exact. `double` converts a scalar or a vector of integers.
    fn ratio(&self, numerators: Value, divisor: Value, double: impl Fn(Value) -> Value) -> Value {
        let builder = self.builder;
        if self.shape(divisor) != Shape::Uniform {
            return builder.binary(LLVMFDiv, numerators, double(self.vector(divisor)));
        }
        // The excess outweighs both roundings, so that a whole quotient is never missed from below.
        let just_over_one = self.context.double().float(1.0 + 4.0 * f64::EPSILON);
        let reciprocal = builder.binary(LLVMFDiv, just_over_one, double(self.scalar(divisor)));
        builder.binary(LLVMFMul, numerators, self.splat(reciprocal))
    }
}
