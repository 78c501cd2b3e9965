//! The fences that give a weakly ordered CPU the order that kernels are promised, and that x86 has without any.
//!
//! Only global memory needs them, since one thread runs a whole group.

use super::active::Active;
use crate::abi::{AccessKind, GLOBAL_FENCE, Space};
use crate::compiler::ir::{self, Access};
use crate::compiler::llvm::Ordering;

fn is_weak(active: Active) -> bool {
    active.runtime.target.orders_memory_weakly
}

/// A kernel that has seen a flag in a volatile read goes on to read what the flag guards.
pub fn after_access(active: Active, access: &Access) {
    if is_weak(active) && access.kind == AccessKind::VolatileLoad && access.space == Space::Global {
        active.builder.fence(Ordering::Acquire);
    }
}

/// A flag that is stored after the barrier must not overtake what the group has stored before it.
pub fn at_barrier(active: Active, flags: ir::Value) {
    let may_be_global = active.values.function.as_int(flags).is_none_or(|flags| flags as u64 & GLOBAL_FENCE != 0);
    if is_weak(active) && may_be_global {
        active.builder.fence(Ordering::SequentiallyConsistent);
    }
}

/// Builds atomics that may come to no more than a plain load, and orders that load like an update.
pub fn around_filtered_update<T>(active: Active, build: impl FnOnce() -> T) -> T {
    if !is_weak(active) {
        return build();
    }
    active.builder.fence(Ordering::SequentiallyConsistent);
    let built = build();
    active.builder.fence(Ordering::Acquire);
    built
}
