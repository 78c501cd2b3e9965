//! Finds the loads whose lanes can pick their elements from a few registers, and so need no gather.

use super::bounds::{is_local, storage};
use super::context::VersionContext;
use crate::abi::{AccessKind, IndexType, LOCAL_SLACK_BYTES, Storage};
use crate::compiler::analysis::shape::Shape;
use crate::compiler::analysis::slice::depends_through;
use crate::compiler::ir::{Access, BinaryOp, Op, Value};
use crate::compiler::plan::accesses::{Address, Index, WindowStart};

/// For a load of whole entries from a constant table that fits a few registers, unless the lanes are a run.
pub fn table_entries(context: &VersionContext, access: &Access) -> Option<u64> {
    let Storage::Constant { bytes } = storage(context, access)? else { return None };
    let most = context.tuning().memory.max_table_registers * context.request.target.native_lanes();
    Some(bytes / access.bytes()).filter(|entries| can_permute(context, access) && (2..=most).contains(entries))
}

/// For a load from local memory whose lanes are probably neighbours, but often no run.
pub fn window_start(context: &VersionContext, access: &Access, address: &Address) -> Option<WindowStart> {
    let index = address.index.filter(|it| it.ty != IndexType::Wide && it.scale == access.bytes() as i64)?;
    let fits = context.lanes <= context.tuning().memory.max_window_registers * context.request.target.native_lanes()
        && context.lanes * access.bytes() <= LOCAL_SLACK_BYTES;
    match fits && is_local(context, access) && can_permute(context, access) {
        true if is_butterfly(context, index) => Some(WindowStart::Aligned),
        true if is_often_at_edge(context, index) => Some(WindowStart::FirstLane),
        _ => None,
    }
}

fn can_permute(context: &VersionContext, access: &Access) -> bool {
    let target = context.request.target;
    (access.kind, access.components) == (AccessKind::Load, 1)
        && access.component_bits <= 32
        && !context.shape(access.offset).is_exact()
        && access.offset_alignment >= access.bytes()
        && target.permutation.is_some()
        && context.lanes >= target.native_lanes()
}

/// As for `tile[y][min(x + 1, last)]` in a narrow group, where most vectors have a clamped lane.
fn is_often_at_edge(context: &VersionContext, index: Index) -> bool {
    let longest_row = context.tuning().memory.max_windowed_row_vectors * context.lanes;
    let row = context.request.spec.local_size.map(|local| context.geometry.group_extent(local)[0] as u64);
    let is_likely_run = |value| matches!(context.shape(value), Shape::Likely(_));
    index.stride == Some(1)
        && row.is_some_and(|it| it <= longest_row)
        && depends_through(context.function, index.value, is_likely_run, |it| is_clamp(context, it))
}

/// Some lanes may get a bound that all share in the place of their own value.
fn is_clamp(context: &VersionContext, value: Value) -> bool {
    let choices = match *context.function.op(value) {
        Op::Binary(op, left, right) if op.is_extremum() => [left, right],
        Op::Select(condition, if_true, if_false) if !context.is_uniform(condition) => [if_true, if_false],
        _ => return false,
    };
    choices.iter().any(|&it| context.is_uniform(it))
}

/// As for `tile[lid ^ step]`, which only reorders an aligned run.
fn is_butterfly(context: &VersionContext, index: Index) -> bool {
    let Op::Binary(BinaryOp::Xor, left, right) = *context.function.op(index.value) else { return false };
    let shapes = (context.shape(left), context.shape(right));
    matches!(shapes, (Shape::Affine(1), Shape::Uniform) | (Shape::Uniform, Shape::Affine(1)))
}
