//! Decides where to fetch ahead, because the processor would not by itself.

use super::bounds::has_bounds;
use super::context::VersionContext;
use crate::abi::{Geometry, Space};
use crate::compiler::analysis::affine::AffineForm;
use crate::compiler::analysis::recurrence::Recurrence;
use crate::compiler::ir::{Access, Loop, Op, Value};
use crate::compiler::plan::accesses::{AccessPlans, IndirectPrefetch, Prefetch, Route};
use rustc_hash::FxHashSet;

/// What a vector covers, if its lanes are a dense run in global memory.
fn dense_bytes(context: &VersionContext, access: &Access, stride: i64) -> Option<u64> {
    let is_dense = (1..=context.request.target.cache_line_bytes as i64).contains(&stride);
    (is_dense && access.space == Space::Global && context.lanes > 1).then(|| stride as u64 * context.lanes)
}

/// Fetches what later vectors will want of the memory in which this one has a run of lanes.
pub fn prefetch_for_later_vectors(context: &VersionContext, plans: &mut AccessPlans) {
    let (function, tuning, line) =
        (context.function, &context.tuning().prefetch, context.request.target.cache_line_bytes);
    let visits_rows = match (context.geometry, context.request.spec.local_size) {
        (geometry @ Geometry::Groups { .. }, Some(local)) => geometry.group_extent(local)[1] > 1,
        _ => context.is_tiled,
    };
    let mut streamed_objects = FxHashSet::default();
    for (value, access) in function.accesses() {
        let plan = plans.get_mut(&value).expect("a plan for each access");
        let (Route::Run(run) | Route::TestedRun { run, .. }) = plan.route else { continue };
        let Some(bytes) = dense_bytes(context, access, run.stride) else { continue };
        let is_in_loop = function[value].block.is_some_and(|block| function[block].loop_depth > 0);
        if visits_rows {
            // A tile has more rows than the processor can follow. The next tiles go on where this run ends.
            plan.prefetch = Some(Prefetch::Ahead {
                distance: bytes + line,
                bytes: bytes.min(tuning.tile_lines * line),
                size_limit: None,
            });
        } else if !is_in_loop && streamed_objects.insert(access.object) {
            // The processor's own prefetcher stops at the end of each page.
            let size_limit = context.request.target.min_unprefetched_bytes;
            plan.prefetch = Some(Prefetch::Ahead { distance: tuning.stream_bytes_ahead, bytes, size_limit });
        }
    }
}

/// For a loop that goes down a column, in steps that may be too long for the processor to follow.
pub fn prefetch_down_column(context: &VersionContext, access: &Access, offset: &Recurrence) -> Option<Prefetch> {
    let (tuning, bytes) = (&context.tuning().prefetch, dense_bytes(context, access, offset.stride)?);
    let followed_bytes = tuning.max_followed_lines * context.request.target.cache_line_bytes;
    let is_far = offset.step.is_none_or(|step| step.unsigned_abs() > followed_bytes);
    is_far.then_some(Prefetch::LaterIteration { iterations: tuning.rows_ahead, bytes })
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
