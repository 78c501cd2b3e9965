//! Moves components between vectors and a place for each lane, whose bounds are already checked.

use super::context::AccessContext;
use super::pointers::LanePointers;
use super::transpose::{blocks_to_components, components_to_blocks};
use crate::abi::SCRATCH_OFFSET_BITS;
use crate::compiler::codegen::active::Active;
use crate::compiler::llvm::Value;
use crate::compiler::plan::LaneMoves;

/// Returns the vectors read.
pub fn gather_or_scatter(context: AccessContext, pointers: LanePointers) -> Vec<Value> {
    match context.access.components {
        _ if context.plan.lane_moves == LaneMoves::Loop => {
            store_each_active(context.active, pointers, &context.operand_vectors());
            Vec::new()
        }
        1 => gather_or_scatter_component(context, pointers, 0).into_iter().collect(),
        _ if !context.access.kind.writes() => gather(context, pointers),
        _ => {
            scatter(context, divert_inactive_lanes(context, pointers), &context.operand_vectors());
            Vec::new()
        }
    }
}

/// For pointers that lead to the component with this index. Returns the vector read.
pub fn gather_or_scatter_component(context: AccessContext, pointers: LanePointers, index: u64) -> Option<Value> {
    let Active { builder, simd, values, mask, .. } = context.active;
    let places = || builder.index(builder.context().int(8).array(pointers.scale), pointers.base, pointers.indices);
    let Some(&value) = context.access.values.get(index as usize) else {
        let ty = context.component().vector(simd.lanes);
        return Some(match context.plan.lane_moves == LaneMoves::OneInstruction {
            true => builder.intrinsic("llvm.masked.gather", ty, &[places(), simd.truths(mask), ty.zero()]),
            false => gather_component(context, pointers),
        });
    };
    if context.plan.lane_moves == LaneMoves::OneInstruction {
        builder.intrinsic(
            "llvm.masked.scatter",
            builder.context().void(),
            &[values.vector(value), places(), simd.truths(mask)],
        );
    } else {
        scatter(context, divert_inactive_lanes(context, pointers), &[values.vector(value)]);
    }
    None
}

pub fn gather(context: AccessContext, pointers: LanePointers) -> Vec<Value> {
    let (Active { builder, simd, .. }, components) = (context.active, context.access.components);
    match context.plan.block_length {
        _ if components == 1 => vec![gather_component(context, pointers)],
        _ if context.plan.is_packed => {
            let tuples =
                (0..simd.lanes).map(pointers.by_lane(simd)).map(|pointer| context.load(context.tuple(), pointer));
            vec![simd.concatenate(tuples.collect())]
        }
        Some(length) => gather_blocks(context, pointers, length, components),
        None => {
            let (pointer, padded) = (pointers.by_lane(simd), components.next_power_of_two());
            let load = |lane| context.load(context.tuple(), pointer(lane));
            let pieces =
                (0..simd.lanes).map(|lane| builder.pick(load(lane), (0..padded).map(|it| it.min(components - 1))));
            simd.deinterleave(simd.concatenate(pieces.collect()), components, |lane| lane * padded)
        }
    }
}

pub fn gather_component(context: AccessContext, pointers: LanePointers) -> Value {
    let (Active { builder, simd, runtime, .. }, component) = (context.active, context.component());
    let as_float = component.bits() == 32 && runtime.target.inserts_floats_faster;
    let (ty, pointer) = (if as_float { builder.context().float() } else { component }, pointers.by_lane(simd));
    let elements = (0..simd.lanes).map(|lane| context.load(ty, pointer(lane)));
    builder.bitcast(builder.assemble(ty.vector(simd.lanes), elements), component.vector(simd.lanes))
}

/// In blocks of `length` components. `readable` may be read at each pointer, which are at least the access's own.
pub fn gather_blocks(context: AccessContext, pointers: LanePointers, length: u64, readable: u64) -> Vec<Value> {
    let (Active { builder, simd, .. }, access) = (context.active, context.access);
    let pointers: Vec<Value> = (0..simd.lanes).map(pointers.by_lane(simd)).collect();
    let blocks = (0..access.components).step_by(length as usize).flat_map(|first| {
        let count = length.min(readable - first);
        blocks_to_components(simd, context.component(), length, |lane| {
            let place = builder.offset_by(pointers[lane as usize], first * access.component_bytes());
            let block = context.load(context.component().vector(count), place);
            builder.pick(block, (0..length).map(|index| index.min(count - 1)))
        })
    });
    blocks.take(access.components as usize).collect()
}

/// Points the inactive lanes at the spill area, which spares a store a branch for each.
fn divert_inactive_lanes(context: AccessContext, pointers: LanePointers) -> LanePointers {
    let (active @ Active { builder, simd, runtime, .. }, plan) = (context.active, context.plan);
    if active.is_full() {
        return pointers;
    }
    let sink = runtime.spill.reserve(context.access.components);
    // Scratch memory lies behind the spill area, and is small enough for narrow offsets.
    let resize = |value| builder.resize(value, if plan.is_in_scratch { SCRATCH_OFFSET_BITS } else { 64 }, false);
    let start = resize(builder.sub(builder.address_of(pointers.base), builder.address_of(sink)));
    let indices = resize(pointers.indices);
    let offsets = builder.add(builder.mul(indices, indices.ty().int(pointers.scale as i64)), simd.splat(start));
    LanePointers { base: sink, indices: active.zero_inactive(offsets), scale: 1 }
}

/// Stores all lanes, of which later ones win. `components` may be one pack.
pub fn scatter(context: AccessContext, pointers: LanePointers, components: &[Value]) {
    let (Active { builder, simd, .. }, count) = (context.active, components.len() as u64);
    let pointer = pointers.by_lane(simd);
    if let Some(length) = context.plan.block_length.filter(|_| count > 1) {
        let blocks: Vec<_> =
            components.chunks(length as usize).map(|it| components_to_blocks(simd, length, it)).collect();
        for lane in 0..simd.lanes {
            let start = pointer(lane);
            for (first, by_lane) in (0..).step_by(length as usize).zip(&blocks) {
                builder.store(by_lane[lane as usize], builder.index(context.component(), start, builder.i64(first)));
            }
        }
        return;
    }
    let all = simd.interleave(components);
    let count = all.ty().count() / simd.lanes;
    for lane in 0..simd.lanes {
        let own =
            if count == 1 { builder.member(all, lane) } else { builder.pick(all, lane * count..(lane + 1) * count) };
        builder.store(own, pointer(lane));
    }
}

/// A loop, which is less code than a scatter. `components` may be one pack.
pub fn store_each_active(active: Active, pointers: LanePointers, components: &[Value]) {
    let (builder, ty, rows) = (active.builder, components[0].ty(), active.runtime.spill.put(components));
    let piece = if ty.count() == active.simd.lanes {
        ty.element()
    } else {
        ty.element().vector(ty.count() / active.simd.lanes)
    };
    pointers.for_each(active, active.mask, |lane, pointer| {
        for (index, &row) in (0..).zip(&rows) {
            let value = builder.load(piece, builder.index(piece, row, lane));
            builder.store(value, builder.index(piece, pointer, builder.i32(index)));
        }
    });
}
