//! Accesses to the private objects that stay in memory, of which each lane has a copy.

use super::checks::Checker;
use super::context::AccessContext;
use super::gather_scatter::{gather_or_scatter, gather_or_scatter_component};
use super::pointers::LanePointers;
use super::runs::store_blended;
use crate::compiler::codegen::active::Active;
use crate::compiler::llvm::Value;
use crate::compiler::plan::PrivateRoute;

/// Returns the vectors read.
pub fn access_private(checker: Checker, route: PrivateRoute) -> Vec<Value> {
    let (context, start) = (checker.context, checker.bounds.start);
    let (active @ Active { builder, simd, .. }, access) = (context.active, context.access);
    match route {
        PrivateRoute::Row { is_masked } => {
            checker.one_place();
            access_rows(context, start, checker.common, is_masked)
        }
        PrivateRoute::EachRow(rows) => {
            let offsets = checker.small_offsets();
            let tried = (0..rows).filter_map(|index| {
                let lanes = active.lanes_where(builder.eq(offsets, offsets.ty().int((index * access.bytes()) as i64)));
                Some((lanes, access_row(context, row(context, start, index), 0, lanes)?))
            });
            let chosen = tried.reduce(|(_, other), (lanes, found)| (lanes, simd.blend(lanes, found, other)));
            chosen.into_iter().map(|(_, read)| read).collect()
        }
        PrivateRoute::AcrossRows => {
            let offsets = checker.small_offsets();
            let row_offsets = builder.mul(offsets, offsets.ty().int(simd.lanes as i64));
            let indices = builder.add(row_offsets, simd.counting(builder.i32(0), access.component_bytes() as i64));
            let component = |index: u64| {
                let pointers = LanePointers { base: row(context, start, index), indices, scale: 1 };
                gather_or_scatter_component(context, pointers, index)
            };
            (0..access.components).filter_map(component).collect()
        }
        PrivateRoute::AcrossCopies(bytes) => {
            let indices = builder.add(checker.small_offsets(), simd.counting(builder.i32(0), bytes as i64));
            gather_or_scatter(context, LanePointers { base: start, indices, scale: 1 })
        }
    }
}

/// For an interleaved object, at an offset that all lanes have and that is in bounds.
pub fn access_rows(context: AccessContext, start: Value, offset: Value, is_masked: bool) -> Vec<Value> {
    let Active { builder, simd, mask, .. } = context.active;
    let first = builder.offset(start, builder.mul(offset, builder.i64(simd.lanes as i64)));
    let mask = if is_masked { mask } else { simd.full_mask() };
    (0..context.access.components)
        .filter_map(|index| access_row(context, row(context, first, index), index, mask))
        .collect()
}

/// The row that comes `index` after the one at `first`.
fn row(context: AccessContext, first: Value, index: u64) -> Value {
    context.active.builder.offset_by(first, index * context.access.component_bytes() * context.active.simd.lanes)
}

/// Reads a row, or else writes the access's `component` to it in the lanes of `mask`.
fn access_row(context: AccessContext, row: Value, component: u64, mask: Value) -> Option<Value> {
    let Active { builder, simd, values, .. } = context.active;
    let Some(&value) = context.access.values.get(component as usize) else {
        return Some(builder.load(context.component().vector(simd.lanes), row));
    };
    store_blended(simd, values.vector(value), row, mask);
    None
}
