//! Instructions that compute a value from their operands alone.

use super::Emitter;
use super::division::suits_llvm;
use crate::compiler::error::CompileError;
use crate::compiler::llvm::{Opcode, Value};
use crate::compiler::vectorize::shape::Shape;
use Opcode::*;

impl Emitter<'_, '_> {
    pub(super) fn compute(&self, instruction: Value) -> Result<Value, CompileError> {
        let (builder, opcode) = (self.builder, instruction.opcode().expect("an instruction"));
        let sources = instruction.operands();
        let is_scalar = self.shape(instruction).is_exact();
        let ty = if is_scalar { instruction.ty() } else { instruction.ty().vector(self.lanes) };
        if !is_scalar
            && instruction.ty().is_bool()
            && let Some(mask) = self.combine_masks(opcode, &sources)
        {
            return Ok(mask);
        }
        if !is_scalar && instruction.is_division() && !suits_llvm(sources[1]) {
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
}
