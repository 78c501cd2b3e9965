//! Instructions that compute a value from their operands alone.

use super::Emitter;
use crate::compiler::llvm::{Opcode, Value};
use crate::compiler::vectorize::shape::Shape;
use Opcode::*;

/// For a dividend of this many bits, the excess and the roundings in [`Emitter::ratio`] stay below one divisor's worth.
const EXACT_QUOTIENT_BITS: i64 = 48;

impl Emitter<'_, '_> {
    pub(super) fn compute(&self, instruction: Value) -> Result<Value, String> {
        let (builder, opcode) = (self.builder, instruction.opcode().expect("an instruction"));
        let sources = instruction.operands();
        let is_scalar = self.shape(instruction).is_exact();
        let ty = if is_scalar { instruction.ty() } else { instruction.ty().vector(self.lanes) };
        let is_division = matches!(opcode, LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem);
        if !is_scalar
            && instruction.ty().is_bool()
            && let Some(mask) = self.combine_masks(opcode, &sources)
        {
            return Ok(mask);
        }
        if !is_scalar && is_division && sources[1].as_int().is_none_or(|divisor| divisor == 0 || divisor == -1) {
            return Ok(self.divide(opcode, sources[0], sources[1]));
        }

        let name = instruction.intrinsic().unwrap_or_default();
        let operand = |(index, &source): (usize, &Value)| match (name.as_str(), index) {
            ("llvm.abs" | "llvm.ctlz" | "llvm.cttz", 1) => builder.bool(false),
            ("llvm.is.fpclass", 1) => source,
            _ if is_scalar || (opcode, index, self.shape(source)) == (LLVMSelect, 0, Shape::Uniform) => {
                self.scalar(source)
            }
            _ if source.ty().is_bool() => self.truths(self.vector(source)),
            _ => self.vector(source),
        };
        let mut operands: Vec<Value> = sources.iter().enumerate().map(operand).collect();

        // LLVM may have proved these operations defined for the active lanes only.
        Ok(match opcode {
            LLVMFreeze => operands[0],
            LLVMOr if is_scalar && instruction.is_disjoint_or() => builder.add(operands[0], operands[1]),
            // Before AVX-512, only the signed conversion is one instruction.
            LLVMUIToFP if instruction.converts_non_negative() => builder.cast(LLVMSIToFP, operands[0], ty),
            LLVMFPToSI | LLVMFPToUI => builder.freeze(builder.cast(opcode, operands[0], ty)),
            LLVMShl | LLVMLShr | LLVMAShr => {
                let wrap = |count: Value| builder.urem(count, count.ty().int(ty.bits().into()));
                operands[1] = match is_scalar || self.shape(sources[1]) != Shape::Uniform {
                    true => wrap(operands[1]),
                    false => self.splat(wrap(self.scalar(sources[1]))),
                };
                builder.binary(opcode, operands[0], operands[1])
            }
            _ => builder.like(instruction, ty, &operands)?,
        })
    }

    fn combine_masks(&self, opcode: Opcode, sources: &[Value]) -> Option<Value> {
        let (builder, mask) = (self.builder, |index: usize| self.vector(sources[index]));
        Some(match opcode {
            LLVMAnd | LLVMOr | LLVMXor => builder.binary(opcode, mask(0), mask(1)),
            LLVMSelect if sources[1] == builder.bool(true) => builder.or(mask(0), mask(2)),
            LLVMSelect => builder.or(builder.and(mask(0), mask(1)), builder.and(builder.not(mask(0)), mask(2))),
            LLVMFreeze => mask(0),
            _ => return None,
        })
    }

    /// x86 has no vector division of integers, but a `double` holds the quotient of two 32-bit ones exactly enough.
    fn divide(&self, opcode: Opcode, dividend: Value, divisor: Value) -> Value {
        let (builder, bits) = (self.builder, dividend.ty().bits());
        let (numerators, denominators) = (self.vector(dividend), self.vector(divisor));
        if bits == 64 {
            return self.divide_wide(opcode, numerators, divisor);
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
