//! Refuses what Clang lets through as an extension, and what no kernel here may do.

#![forbid(unsafe_code)]

use super::error::{FrontError, Refusal};
use super::source_name;
use crate::compiler::builtins;
use crate::compiler::llvm::{Module, Opcode, Value};

/// The intrinsics that a program may reach through Clang's `__builtin_*`. None needs a library.
const INTRINSICS: &str = "memcpy memmove memset assume expect trap debugtrap \
    fmuladd fma fabs sqrt copysign floor ceil trunc rint nearbyint round roundeven minnum maxnum is.fpclass \
    abs smin smax umin umax ctlz cttz ctpop bswap bitreverse fshl fshr sadd.sat ssub.sat uadd.sat usub.sat \
    sadd.with.overflow ssub.with.overflow smul.with.overflow uadd.with.overflow usub.with.overflow umul.with.overflow";

const NEED_A_LIBRARY_PAST_64_BITS: &[Opcode] = {
    use Opcode::*;
    &[LLVMUDiv, LLVMSDiv, LLVMURem, LLVMSRem, LLVMFPToUI, LLVMFPToSI, LLVMUIToFP, LLVMSIToFP]
};

/// Checks one translation unit, as Clang emitted it.
pub fn check_unit(module: &Module) -> Result<(), FrontError> {
    // Attributes such as `used` and `annotate` leave lists that only a system linker reads.
    while let Some(list) = module.globals().into_iter().find(|global| global.name().starts_with("llvm.")) {
        list.erase_global();
    }
    if module.has_aliases() {
        return Err(Refusal::Unsupported("the attributes 'alias' and 'ifunc' are not supported").into());
    }
    for global in module.globals() {
        check_name(global)?;
    }
    for function in module.functions() {
        check_name(function)?;
        if function.has_address_taken() {
            return Err(Refusal::AddressTaken(source_name(function)).at(function));
        }
        for instruction in function.instructions() {
            check_instruction(instruction).map_err(|refusal| refusal.at(instruction))?;
        }
    }
    module.verify().map_err(FrontError::Malformed)
}

/// A function that is no kernel may have a built-in's name: linking renames it.
fn check_name(symbol: Value) -> Result<(), FrontError> {
    let name = symbol.name();
    let keeps_its_name = !symbol.is_function() || symbol.is_kernel();
    if name.starts_with(builtins::RESERVED_PREFIX) || (keeps_its_name && builtins::may_be_builtin(&name)) {
        let place = symbol.users().into_iter().find(|user| user.opcode().is_some()).unwrap_or(symbol);
        return Err(Refusal::ReservedName(name).at(place));
    }
    Ok(())
}

fn check_instruction(instruction: Value) -> Result<(), Refusal> {
    let types = || instruction.operands().into_iter().chain([instruction]).map(Value::ty);
    let refusal = match instruction.opcode() {
        _ if types().any(|ty| ty.bits() > 128 || (ty.is_vector() && ty.count() > 64)) => {
            "an integer of more than 128 bits, or a vector of more than 64 components, is not supported"
        }
        Some(opcode) if NEED_A_LIBRARY_PAST_64_BITS.contains(&opcode) && types().any(|ty| ty.bits() > 64) => {
            "integers of more than 64 bits can't be divided, or converted to or from floating point"
        }
        Some(Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg) if types().any(|ty| ty.bits() > 64) => {
            "an atomic operation on more than 64 bits is not supported"
        }
        Some(Opcode::LLVMCall) => return check_call(instruction),
        Some(Opcode::LLVMAlloca) if !is_fixed_variable(instruction) => "a variable's size must be a constant",
        Some(Opcode::LLVMIndirectBr) => "a computed goto is not supported",
        Some(Opcode::LLVMVAArg) => "variable arguments are not supported",
        Some(Opcode::LLVMFRem) => "'__builtin_fmod' is not supported: call 'fmod'",
        _ => return Ok(()),
    };
    Err(Refusal::Unsupported(refusal))
}

fn is_fixed_variable(alloca: Value) -> bool {
    alloca.operand(0).as_int() == Some(1) && alloca.block() == alloca.block().function().entry_block()
}

fn check_call(call: Value) -> Result<(), Refusal> {
    let name = call.callee().ok_or(Refusal::Unsupported("a function can't be called through a pointer"))?.name();
    let Some(name) = name.strip_prefix("llvm.") else { return Ok(()) };
    let intrinsic = call.intrinsic().map_or(name.to_owned(), |name| name["llvm.".len()..].to_owned());
    if INTRINSICS.split_whitespace().any(|allowed| allowed == intrinsic) {
        return Ok(());
    }
    Err(Refusal::UnsupportedIntrinsic(intrinsic))
}
