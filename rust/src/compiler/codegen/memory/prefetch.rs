//! Fetches memory ahead of its use. A prefetch never faults, so its address needs no check.

use super::bounds::{Bounds, offset_limit};
use super::context::AccessContext;
use super::pointers::LanePointers;
use crate::compiler::codegen::active::Active;
use crate::compiler::codegen::branches::Branches;
use crate::compiler::codegen::code_copy::{CodeCopy, Hoisted};
use crate::compiler::ir::{self, Sign};
use crate::compiler::llvm::Value;
use crate::compiler::plan::{IndirectPrefetch, Prefetch};

pub fn prefetch_bytes(context: AccessContext, first: Value, bytes: u64) {
    let Active { builder, runtime, .. } = context.active;
    let [writes, all_cache_levels, as_data] = [context.access.kind.writes().into(), 3, 1].map(|it| builder.i32(it));
    for line in (0..bytes).step_by(runtime.target.cache_line_bytes as usize) {
        let operands = [builder.offset_by(first, line), writes, all_cache_levels, as_data];
        builder.intrinsic("llvm.prefetch", builder.context().void(), &operands);
    }
}

/// Does nothing unless the plan asks for it.
pub fn prefetch_each_lane(context: AccessContext, pointers: LanePointers) {
    let Some(Prefetch::EachLane { distance }) = context.plan.prefetch else { return };
    let Active { builder, simd, .. } = context.active;
    for place in (0..simd.lanes).map(pointers.by_lane(simd)) {
        prefetch_bytes(context, builder.offset(place, builder.i64(distance)), 1);
    }
}

/// Does nothing unless the plan asks for it. `lowest` points to this iteration's run.
pub fn prefetch_down_column(context: AccessContext, lowest: Value, hoisted: Hoisted) {
    let Some(Prefetch::LaterIteration { iterations, bytes, if_short }) = context.plan.prefetch else { return };
    let builder = context.active.builder;
    let mut distance = builder.mul(hoisted.offset.step, builder.i64(iterations));
    if let Some((short, last)) = if_short.zip(hoisted.last_iteration) {
        let is_short = builder.ult(last, builder.i64(short.max_iterations));
        distance = builder.select(is_short, builder.i64(short.distance as i64), distance);
    }
    prefetch_bytes(context, builder.offset(lowest, distance), bytes);
}

/// The index may lie past the loop's end, where the next work-item's usually are. So its load has a check of its own.
pub fn prefetch_indirect(context: AccessContext, copy: CodeCopy, access: ir::Value, plan: IndirectPrefetch) {
    let (active @ Active { builder, values, .. }, iteration) = (context.active, copy.iteration.expect("a fast copy"));
    let table = Bounds::of(active, access, context.plan);
    let indices = Bounds::of(active, plan.index_load, &copy.accesses[&plan.index_load]);
    let (index_type, done) = (values.scalar_type(plan.term.value), builder.new_block(""));

    let is_large = builder.ult(builder.i64(plan.min_table_bytes as i64), table.size);
    let limit =
        builder.select(is_large, offset_limit(builder, indices.size, (index_type.bits() / 8).into()), builder.i64(0));
    let later = builder.add(iteration.number, builder.i64(plan.iterations));
    let index_offset = iteration.hoisted[&plan.index_load].offset.at(builder, later);
    builder.branch_if(builder.ult(index_offset, limit), done);

    let index = builder.load(index_type, builder.offset(indices.start, index_offset));
    let scaled = builder
        .mul(builder.resize(index, 64, plan.term.extension == Some(Sign::Signed)), builder.i64(plan.term.factor));
    prefetch_bytes(context, builder.offset(table.start, builder.add(scaled, builder.i64(plan.constant))), 1);
    builder.fall_to(done);
}
