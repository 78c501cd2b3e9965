//! Decides where to fetch ahead, because the processor would not by itself.

use super::bounds::has_bounds;
use super::context::VersionContext;
use crate::abi::{AccessKind, Geometry, Space};
use crate::compiler::analysis::affine::AffineForm;
use crate::compiler::analysis::likely_step::likely_step;
use crate::compiler::analysis::recurrence::Recurrence;
use crate::compiler::ir::{Access, Loop, Op, Value};
use crate::compiler::plan::accesses::{AccessPlans, IndirectPrefetch, LaneMoves, Prefetch, Route, ShortColumn};

fn max_dense_stride(context: &VersionContext) -> u64 {
    context.tuning().prefetch.max_dense_lines * context.request.target.cache_line_bytes
}

/// What a vector covers, if its lanes are a dense run in global memory.
fn dense_bytes(context: &VersionContext, access: &Access, stride: i64) -> Option<u64> {
    let is_dense = (1..=max_dense_stride(context) as i64).contains(&stride);
    (is_dense && access.space == Space::Global && context.lanes > 1).then(|| stride as u64 * context.lanes)
}

fn step_in_nearest_loop(context: &VersionContext, value: Value, access: &Access) -> Option<i64> {
    let function = context.function;
    let nearest = function.loops().filter(|&of| function.is_in_loop(value, of)).max_by_key(|of| of.header)?;
    likely_step(function, nearest, access.offset)
}

/// Whether a loop's step keeps an access in one cache line, which a prefetch would ask for again and again.
fn lingers(context: &VersionContext, step: Option<i64>) -> bool {
    step.is_some_and(|it| it.unsigned_abs() < context.request.target.cache_line_bytes)
}

/// Whether a loop's step may be too long for the processor to follow.
fn is_far(context: &VersionContext, step: Option<i64>) -> bool {
    let followed_bytes = context.tuning().prefetch.max_followed_lines * context.request.target.cache_line_bytes;
    step.is_none_or(|it| it.unsigned_abs() > followed_bytes)
}

/// Fetches what later vectors will want of the memory in which this one has a run of lanes.
pub fn prefetch_for_later_vectors(context: &VersionContext, plans: &mut AccessPlans) {
    let function = context.function;
    let visits_rows = match (context.geometry, context.request.spec.local_size) {
        (geometry @ Geometry::Groups { .. }, Some(local)) => geometry.group_extent(local)[1] > 1,
        _ => context.is_tiled,
    };
    let mut streams: Vec<(Value, AffineForm)> = Vec::new();
    for (value, access) in function.accesses() {
        let plan = plans.get_mut(&value).expect("a plan for each access");
        let (Route::Run(run) | Route::TestedRun { run, .. }) = plan.route else { continue };
        let Some(bytes) = dense_bytes(context, access, run.stride) else { continue };
        let is_in_loop = function[value].block.is_some_and(|block| function[block].loop_depth > 0);
        let step = is_in_loop.then(|| step_in_nearest_loop(context, value, access)).flatten();
        // Wide structs run out of a page within a few vectors, so each of their streams counts, in a loop too.
        let is_wide = run.stride as u64 > context.request.target.cache_line_bytes;
        let offset = AffineForm::without_overflow(function, access.offset);
        let is_covered_by = |(object, earlier): &(Value, AffineForm)| {
            let is_near = earlier.terms == offset.terms && earlier.constant.abs_diff(offset.constant) < bytes;
            *object == access.object && (is_near || !is_wide)
        };
        if visits_rows && !is_wide {
            plan.prefetch = Some(next_tile(context, bytes));
        } else if (!is_in_loop || is_wide && !lingers(context, step)) && !streams.iter().any(is_covered_by) {
            plan.prefetch = Some(stream(context, bytes, is_wide));
            streams.push((access.object, offset));
        } else if is_in_loop && !is_wide && is_far(context, step) {
            // A column of unknown length. A loop's fast copy knows better, and replaces this.
            plan.prefetch = Some(Prefetch::Ahead { distance: along_row(context, bytes), bytes, size_limit: None });
        }
    }
}

/// A tile has more rows than the processor can follow. The next tiles go on where this run ends.
fn next_tile(context: &VersionContext, run_bytes: u64) -> Prefetch {
    let line = context.request.target.cache_line_bytes;
    let bytes = run_bytes.min(context.tuning().prefetch.tile_lines * line);
    Prefetch::Ahead { distance: run_bytes + line, bytes, size_limit: None }
}

/// The processor's own prefetcher stops at the end of each page.
fn stream(context: &VersionContext, bytes: u64, is_wide: bool) -> Prefetch {
    let (tuning, size_limit) = (&context.tuning().prefetch, context.request.target.min_unprefetched_bytes);
    match is_wide {
        true => Prefetch::Ahead { distance: tuning.wide_stream_bytes_ahead, bytes, size_limit: None },
        false => Prefetch::Ahead { distance: tuning.stream_bytes_ahead, bytes, size_limit },
    }
}

/// How far ahead each row of a short column fetches.
fn along_row(context: &VersionContext, run_bytes: u64) -> u64 {
    context.tuning().prefetch.short_column_bytes_ahead.max(run_bytes)
}

/// In a loop with a barrier, a group gathers a tile from more rows than the processor can follow. Each lane fetches
/// what it will gather for the next one.
pub fn prefetch_gathered_tiles(context: &VersionContext, plans: &mut AccessPlans) {
    let function = context.function;
    let has_barrier = |of: &Loop| function.any_in(of.blocks(), |op| matches!(op, Op::Barrier { .. }));
    for of in function.loops().filter(has_barrier) {
        for (value, access) in function.accesses_in(of.blocks()) {
            let plan = plans.get_mut(&value).expect("a plan for each access");
            let has_own_rows = match plan.route {
                Route::PerLane => plan.lane_moves == LaneMoves::Unrolled,
                Route::Run(run) | Route::TestedRun { run, .. } => run.stride.unsigned_abs() > max_dense_stride(context),
                _ => false,
            };
            if has_own_rows
                && (access.kind, access.space) == (AccessKind::Load, Space::Global)
                && let Some(distance) = likely_step(function, of, access.offset)
                && !lingers(context, Some(distance))
                && !lingers(context, step_in_nearest_loop(context, value, access))
            {
                plan.prefetch = Some(Prefetch::EachLane { distance });
            }
        }
    }
}

/// For the fast copy of a loop that goes down a column.
pub fn prefetch_down_column(context: &VersionContext, access: &Access, offset: &Recurrence) -> Option<Prefetch> {
    let (tuning, bytes) = (&context.tuning().prefetch, dense_bytes(context, access, offset.stride)?);
    // In a tile, the next vector goes down the same column again.
    let if_short = (!context.is_tiled)
        .then(|| ShortColumn { max_iterations: tuning.max_short_column_rows, distance: along_row(context, bytes) });
    is_far(context, offset.step).then_some(Prefetch::LaterIteration { iterations: tuning.rows_ahead, bytes, if_short })
}

/// For `table[indices[k]]` on one lane. The processor can't run ahead past a branch on an element, or an update of one.
pub fn prefetch_indirect(
    context: &VersionContext,
    of: Loop,
    access: &Access,
    is_hoisted: impl Fn(Value) -> bool,
) -> Option<Prefetch> {
    let (function, tuning) = (context.function, &context.tuning().prefetch);
    let AffineForm { terms, constant } = AffineForm::without_overflow(function, access.offset);
    let &[term] = &terms[..] else { return None };
    let Op::Component(index_load, _) = *function.op(term.value) else { return None };
    let stalls = of.single_block().is_none() || access.kind.writes();
    let pays = context.lanes == 1 && access.space == Space::Global && stalls;
    let is_possible =
        is_hoisted(index_load) && function.access(index_load)?.components == 1 && has_bounds(context, access);
    let (iterations, min_table_bytes) = (tuning.indices_ahead, tuning.min_table_bytes);
    (pays && is_possible).then_some(Prefetch::Indirect(IndirectPrefetch {
        index_load,
        term,
        constant,
        iterations,
        min_table_bytes,
    }))
}
