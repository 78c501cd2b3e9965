//! Reduces what Clang's `__atomic` and `__sync` built-ins can ask for to OpenCL's own atomics, plain accesses and
//! fences.

use super::sharing::may_be_shared;
use crate::abi::AtomicKind;
use crate::compiler::llvm::{AtomicOp, Builder, Module, Opcode, Ordering, Value};

/// The operation of an `atomicrmw`, if OpenCL has it.
pub fn atomic_kind(update: Value) -> Option<AtomicKind> {
    Some(match update.atomic_op() {
        AtomicOp::LLVMAtomicRMWBinOpXchg => AtomicKind::Swap,
        AtomicOp::LLVMAtomicRMWBinOpAdd => AtomicKind::Add,
        AtomicOp::LLVMAtomicRMWBinOpSub => AtomicKind::Sub,
        AtomicOp::LLVMAtomicRMWBinOpAnd => AtomicKind::And,
        AtomicOp::LLVMAtomicRMWBinOpOr => AtomicKind::Or,
        AtomicOp::LLVMAtomicRMWBinOpXor => AtomicKind::Xor,
        AtomicOp::LLVMAtomicRMWBinOpMin => AtomicKind::SignedMin,
        AtomicOp::LLVMAtomicRMWBinOpMax => AtomicKind::SignedMax,
        AtomicOp::LLVMAtomicRMWBinOpUMin => AtomicKind::UnsignedMin,
        AtomicOp::LLVMAtomicRMWBinOpUMax => AtomicKind::UnsignedMax,
        _ => return None,
    })
}

/// Afterwards each `atomicrmw` has an [`atomic_kind`], and fences stand for the order of each load and store.
pub fn expand_atomics(module: &Module, function: Value, has_generic_pointers: bool) {
    let builder = Builder::new(module.context());
    for instruction in function.instructions() {
        match instruction.opcode() {
            Some(Opcode::LLVMAtomicRMW) if atomic_kind(instruction).is_none() => {
                retry_swap(module, &builder, instruction)
            }
            Some(Opcode::LLVMLoad) if instruction.ordering() >= Ordering::Acquire => {
                builder.after(instruction).fence(Ordering::Acquire);
            }
            // A volatile store is how most kernels release a lock, so it too stays behind what comes before it.
            Some(Opcode::LLVMStore)
                if instruction.is_volatile() && may_be_shared(instruction.operand(1), has_generic_pointers) =>
            {
                builder.before(instruction).fence(Ordering::Release);
                if instruction.ordering() == Ordering::SequentiallyConsistent {
                    builder.after(instruction).fence(Ordering::SequentiallyConsistent);
                }
            }
            _ => {}
        }
    }
}

/// Replaces an update with a compare-and-swap loop. Out of bounds, that reads 0 twice, and ends.
fn retry_swap(module: &Module, builder: &Builder, update: Value) {
    let (pointer, ty, before) = (update.operand(0), update.ty(), update.block());
    let bits = module.context().int(8 * module.size_of(ty) as u32);
    let first = builder.before(update).load(bits, pointer);
    first.set_ordering(Ordering::Relaxed);
    let (after, retry) = (update.split_block(), before.function().append_block("retry"));
    builder.at_end(before).jump(retry);

    let expected = builder.at_end(retry).phi(bits, &[(first, before)]);
    let old = builder.bitcast(expected, ty);
    let new = builder.bitcast(builder.atomic_result(update, old), bits);
    let found = builder.compare_and_swap(pointer, expected, new);
    let swap = found.operand(0);
    swap.set_ordering(update.ordering());
    swap.set_volatile(update.has_volatile_flag());
    expected.add_incoming(found, retry);
    builder.branch(builder.eq(found, expected), after, retry);
    update.replace_with(old);
}
