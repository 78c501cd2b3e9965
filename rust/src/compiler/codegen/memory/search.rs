//! Finds the memory of an access whose object differs by lane, or is known only by an address.

use super::bounds::offset_limit;
use super::context::AccessContext;
use super::pointers::LanePointers;
use crate::abi::UNTRACED_OBJECT;
use crate::compiler::codegen::active::Active;
use crate::compiler::codegen::branches::Branches;
use crate::compiler::llvm::Block;

/// Goes on if each active lane is inside one of `candidates`. An inactive lane points into the spill area.
pub fn find_lanes(context: AccessContext, candidates: &[usize], otherwise: Block) -> LanePointers {
    let (active @ Active { builder, simd, values, runtime, .. }, access) = (context.active, context.access);
    let (objects, offsets) = (values.vector(access.object), values.vector(access.offset));
    let is_object = |index: usize| builder.eq(objects, objects.ty().int(index as i64));
    let start = |index: usize| simd.splat(runtime.launch.address_of(builder.i32(index as i64)));

    // An offset into the untraced object is an address already.
    let (mut addresses, mut is_found) = (offsets, simd.splat(builder.bool(false)));
    for &index in candidates.iter().filter(|index| access.possible_objects.contains(index)) {
        addresses = builder.select(is_object(index), builder.add(start(index), offsets), addresses);
    }
    for &index in candidates {
        let size = runtime.launch.size_of(builder.i32(index as i64), access.kind.writes());
        let limit = simd.splat(offset_limit(builder, size, access.bytes()));
        let is_inside = builder.ult(builder.sub(addresses, start(index)), limit);
        let may_be_inside = builder.or(is_object(index), is_object(UNTRACED_OBJECT));
        is_found = builder.or(is_found, builder.and(may_be_inside, is_inside));
    }
    builder.likely(builder.not(simd.any(active.lanes_where(builder.not(is_found)))), otherwise);

    let base = runtime.spill.reserve(access.components);
    let distances = builder.sub(addresses, simd.splat(builder.address_of(base)));
    LanePointers { base, indices: active.zero_inactive(distances), scale: 1 }
}
