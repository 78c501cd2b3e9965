//! Look-ups in a small constant table, or in a window of local memory. Either is loaded whole and permuted, so no
//! lane's index becomes an address.

use super::checks::Checker;
use super::context::AccessContext;
use crate::compiler::codegen::active::Active;
use crate::compiler::llvm::Value;

/// Returns the vector read.
pub fn look_up(checker: Checker, entries: u64) -> Value {
    let (context, offsets) = (checker.context, checker.small_offsets());
    let indices = context.active.builder.lshr(offsets, offsets.ty().int(context.access.bytes().ilog2().into()));
    permute(context, checker.bounds.start, entries, indices)
}

/// Loads so many entries from `start`, and gives each lane the one with its index.
pub fn permute(context: AccessContext, start: Value, entries: u64, indices: Value) -> Value {
    let Active { builder, simd, runtime, .. } = context.active;
    let (permutation, native) = (runtime.target.permutation.expect("a permutation"), runtime.target.native_lanes());
    let table = builder.resize(context.load(context.component().vector(entries), start), 32, false);

    let look_up_vector = |first_lane: u64| {
        let indices = builder.pick(indices, first_lane..first_lane + native);
        let from_register = |first: u64| {
            let register = builder.pick(table, (first..first + native).map(|entry| entry.min(entries - 1)));
            builder.apply(permutation, &[register, indices])
        };
        (native..entries).step_by(native as usize).fold(from_register(0), |earlier, first| {
            builder.select(builder.slt(indices, indices.ty().int(first as i64)), earlier, from_register(first))
        })
    };
    let vectors = (0..simd.lanes).step_by(native as usize).map(look_up_vector).collect();
    builder.resize(simd.concatenate(vectors), context.access.component_bits, false)
}
