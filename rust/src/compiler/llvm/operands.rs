//! Which types an instruction's operands may have.
//!
//! LLVM's builder folds constants and derives result types at once, and a release build of it checks nothing first. So
//! a wrong operand would corrupt memory before the verifier could see it.

#![forbid(unsafe_code)]

use super::{Opcode, Type, Value};

#[track_caller]
pub(super) fn assert_fit(fit: bool, operation: &str, operands: &[Value]) {
    assert!(fit, "the operands don't fit {operation}: {operands:?}");
}

pub(super) fn fit_binary(opcode: Opcode, left: Type, right: Type) -> bool {
    use Opcode::*;
    left == right
        && match opcode {
            LLVMAdd | LLVMSub | LLVMMul | LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem | LLVMShl | LLVMLShr | LLVMAShr
            | LLVMAnd | LLVMOr | LLVMXor => left.scalar().is_int(),
            LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem => left.scalar().is_real(),
            _ => false,
        }
}

/// One condition may choose between whole vectors.
pub(super) fn fit_select(condition: Type, if_true: Type, if_false: Type) -> bool {
    if_true == if_false && condition.scalar().is_bool() && (!condition.is_vector() || same_shape(condition, if_true))
}

pub(super) fn fit_cast(opcode: Opcode, from: Type, to: Type) -> bool {
    use Opcode::*;
    // LLVM then returns the operand.
    if from == to {
        return true;
    }
    let each = |source: fn(Type) -> bool, target: fn(Type) -> bool| {
        same_shape(from, to) && source(from.scalar()) && target(to.scalar())
    };
    match opcode {
        LLVMTrunc => each(Type::is_int, Type::is_int) && from.bits() > to.bits(),
        LLVMZExt | LLVMSExt => each(Type::is_int, Type::is_int) && from.bits() < to.bits(),
        LLVMFPTrunc => each(Type::is_real, Type::is_real) && from.bits() > to.bits(),
        LLVMFPExt => each(Type::is_real, Type::is_real) && from.bits() < to.bits(),
        LLVMFPToUI | LLVMFPToSI => each(Type::is_real, Type::is_int),
        LLVMUIToFP | LLVMSIToFP => each(Type::is_int, Type::is_real),
        LLVMPtrToInt | LLVMPtrToAddr => each(Type::is_pointer, Type::is_int),
        LLVMIntToPtr => each(Type::is_int, Type::is_pointer),
        LLVMAddrSpaceCast => each(Type::is_pointer, Type::is_pointer),
        LLVMBitCast => number_bits(from).is_some_and(|bits| number_bits(to) == Some(bits)),
        _ => false,
    }
}

/// Either may be a vector, which gives one address for each element.
pub(super) fn fit_index(pointer: Type, index: Type) -> bool {
    let are_both_vectors = pointer.is_vector() && index.is_vector();
    pointer.scalar().is_pointer() && index.scalar().is_int() && (!are_both_vectors || same_shape(pointer, index))
}

/// Two scalars, or two vectors of one length.
fn same_shape(left: Type, right: Type) -> bool {
    let length = |ty: Type| ty.is_vector().then(|| ty.count());
    length(left) == length(right)
}

/// The width of a number, or of a whole vector of numbers.
fn number_bits(ty: Type) -> Option<u64> {
    (ty.scalar().is_int() || ty.scalar().is_real()).then(|| ty.count() * u64::from(ty.bits()))
}
