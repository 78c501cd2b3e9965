//! Takes from LLVM each choice that it has about a floating-point result.
//!
//! It would choose by what it knows of the operands, and that differs between a kernel's variants, and between the
//! copies within one. So the choices are made here, on IR that is still the same for all.

use crate::compiler::llvm::{Builder, Intrinsic, Module, Opcode, Value};

/// Must come before undefined behaviour is removed, which drops the flags that allow a reciprocal.
pub fn fix_rounding(module: &Module, function: Value, fuses: bool) {
    let builder = Builder::new(module.context());
    for instruction in function.instructions() {
        let operand = |index| instruction.operand(index);
        builder.before(instruction);
        instruction.replace_with(match instruction.called_intrinsic() {
            // A float holds the product of two halves, and CPUs that lack their arithmetic have that of floats.
            Some(Intrinsic::FMulAdd) if instruction.ty().bits() == 16 => {
                let [x, y, z] = [0, 1, 2].map(|index| widened(&builder, operand(index)));
                let sum = builder.binary(Opcode::LLVMFAdd, builder.binary(Opcode::LLVMFMul, x, y), z);
                builder.cast(Opcode::LLVMFPTrunc, sum, instruction.ty())
            }
            // Where it knows both factors, LLVM would round their product.
            Some(Intrinsic::FMulAdd) if fuses => builder.apply("llvm.fma", &instruction.operands()),
            Some(Intrinsic::FMulAdd) => {
                builder.binary(Opcode::LLVMFAdd, builder.binary(Opcode::LLVMFMul, operand(0), operand(1)), operand(2))
            }
            // These may return either of two zeros.
            Some(Intrinsic::MinNum) => builder.apply("llvm.minimumnum", &instruction.operands()),
            Some(Intrinsic::MaxNum) => builder.apply("llvm.maximumnum", &instruction.operands()),
            _ => match permitted_reciprocal(&builder, instruction) {
                Some(reciprocal) => builder.binary(Opcode::LLVMFMul, operand(0), reciprocal),
                None => continue,
            },
        });
    }
}

/// Floats of 16 bits as `float`s, and others as they are.
pub fn widened(builder: &Builder, floats: Value) -> Value {
    let wide = || builder.cast(Opcode::LLVMFPExt, floats, floats.ty().with_element(builder.context().float()));
    if floats.ty().bits() == 16 { wide() } else { floats }
}

/// Of a divisor that the source gives as a constant, under relaxed math.
fn permitted_reciprocal(builder: &Builder, division: Value) -> Option<Value> {
    let divisor = (division.is_a(Opcode::LLVMFDiv) && division.allows_reciprocal()).then(|| division.operand(1))?;
    let reciprocal =
        divisor.is_constant().then(|| builder.binary(Opcode::LLVMFDiv, divisor.ty().float(1.0), divisor))?;
    reciprocal.is_normal_float().then_some(reciprocal)
}
