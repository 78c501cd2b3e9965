//! Tells the pointers that are surely private from the rest, before their objects are known.

use crate::compiler::llvm::{Opcode, Value, address_space};

/// Whether other work-items may reach what `pointer` points to, as far as its own function shows.
pub fn may_be_shared(mut pointer: Value, has_generic_pointers: bool) -> bool {
    while pointer.is_a(Opcode::LLVMGetElementPtr) {
        pointer = pointer.operand(0);
    }
    pointer.ty().address_space() != address_space::PRIVATE || has_generic_pointers && !pointer.is_a(Opcode::LLVMAlloca)
}
