//! Moves components between vectors and evenly spaced lanes, whose bounds are already checked.

use super::context::AccessContext;
use super::gather_scatter::{gather, gather_blocks, gather_component, scatter, store_each_active};
use super::pointers::LanePointers;
use crate::compiler::codegen::active::Active;
use crate::compiler::codegen::branches::Branches;
use crate::compiler::codegen::simd::Simd;
use crate::compiler::codegen::values::Values;
use crate::compiler::ir;
use crate::compiler::llvm::Value;
use crate::compiler::plan::{PartialStore, Run, Transfer};

/// Returns the vectors read. `lowest` points to the lane at the lowest address.
pub fn access_run(context: AccessContext, run: Run, lowest: Value) -> Vec<Value> {
    let Some(partial) = run.partial_store else { return load_run(context, run, lowest) };
    store_run(context, run, partial, lowest);
    Vec::new()
}

fn load_run(context: AccessContext, run: Run, lowest: Value) -> Vec<Value> {
    let (simd, access) = (context.active.simd, context.access);
    let step = run.stride.unsigned_abs() / access.component_bytes();
    let pointers = || LanePointers::spaced(simd, lowest, run.stride);
    match run.transfer {
        Transfer::PerLane => gather(context, pointers()),
        Transfer::Transposed(length) => gather_blocks(context, pointers(), length, step),
        Transfer::Wide(length) if context.plan.is_packed => {
            vec![context.load(context.component().vector(length), lowest)]
        }
        Transfer::Wide(length) => {
            let first_of = |lane| step * if run.stride < 0 { simd.lanes - 1 - lane } else { lane };
            simd.deinterleave(context.load(context.component().vector(length), lowest), access.components, first_of)
        }
    }
}

/// Never touches the gaps between lanes, nor in global memory an inactive lane's bytes.
fn store_run(context: AccessContext, run: Run, partial: PartialStore, lowest: Value) {
    let (active @ Active { builder, simd, mask, .. }, components) = (context.active, &context.operand_vectors());
    let pointers = || LanePointers::spaced(simd, lowest, run.stride);
    let store_all = || match run.transfer {
        Transfer::Wide(_) => _ = builder.store(simd.interleave(components), lowest),
        Transfer::Transposed(_) | Transfer::PerLane => scatter(context, pointers(), components),
    };
    let store_masked = || {
        let truths = simd.truths(simd.mask_for(mask, components[0]));
        builder.intrinsic("llvm.masked.store", builder.context().void(), &[components[0], lowest, truths]);
    };
    let unless_full = |store_some: &dyn Fn()| {
        let (some, done) = (builder.new_block("partial"), builder.new_block(""));
        builder.branch_if(simd.all(mask), some);
        store_all();
        builder.jump(done);
        builder.at_end(some);
        store_some();
        builder.fall_to(done);
    };
    match partial {
        _ if active.is_full() => store_all(),
        PartialStore::Masked => store_masked(),
        PartialStore::Blended => store_blended(simd, components[0], lowest, mask),
        PartialStore::BlendedUnlessFull => unless_full(&|| {
            let held = gather_component(context, pointers());
            scatter(context, pointers(), &[simd.blend(mask, components[0], held)]);
        }),
        PartialStore::MaskedUnlessFull => unless_full(&store_masked),
        PartialStore::EachLaneUnlessFull => unless_full(&|| store_each_active(active, pointers(), components)),
    }
}

/// Rewrites the lanes outside `mask`, so no other thread may see this memory.
pub fn store_blended(simd: Simd, mut vector: Value, pointer: Value, mask: Value) {
    if mask != simd.full_mask() {
        // LLVM would turn a plain load and this store into a masked store, which the plan has decided against.
        vector = simd.blend(mask, vector, simd.builder.load_volatile(vector.ty(), pointer));
    }
    simd.builder.store(vector, pointer);
}

/// For lanes that are a loop's iterations, `step` bytes apart. `first` points to the earliest. Returns what is read.
pub fn access_iterations(values: &Values, access: ir::Value, first: Value, step: i64) -> Vec<Value> {
    let (simd @ Simd { builder, lanes, .. }, access) =
        (values.simd, values.function.access(access).expect("an access"));
    let component = builder.context().int(access.component_bits);
    let lowest = builder.offset(first, builder.i64(simd.span(step).min(0)));
    let in_order = |vector| if step < 0 { builder.pick(vector, (0..lanes).rev()) } else { vector };
    let load_scalar = |index| builder.load(component, builder.offset_by(first, index * access.component_bytes()));
    match access.values[..] {
        [value] => {
            builder.store(in_order(values.vector(value)), lowest);
            Vec::new()
        }
        _ if step == 0 => (0..access.components).map(load_scalar).collect(),
        _ => vec![in_order(builder.load(component.vector(lanes), lowest))],
    }
}
