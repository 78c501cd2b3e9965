//! Picks the way that each access reaches memory, and its check.

use super::address::{plan_address, stride_bytes};
use super::atomics::plan_atomic;
use super::bounds::{has_bounds, is_local, is_proved, object_bytes, storage};
use super::context::VersionContext;
use super::permutations::{table_entries, window_start};
use crate::abi::{AccessKind, LOCAL_SLACK_BYTES, Safety, Space, Storage, UNTRACED_OBJECT, max_shuffled_stride};
use crate::compiler::analysis::affine::AffineForm;
use crate::compiler::analysis::uniform_objects::may_yet_access;
use crate::compiler::ir::{Access, Block, Value};
use crate::compiler::plan::accesses::{AccessPlan, Address, Check, Failure, PartialStore, PrivateRoute, Route};
use crate::compiler::plan::accesses::{LaneMoves, Run, Transfer};

pub fn plan_access(context: &VersionContext, value: Value) -> AccessPlan {
    let access = context.function.access(value).expect("an access");
    let (address, has_bounds) = (plan_address(context, access.offset), has_bounds(context, access));
    let is_proved = is_proved(context, access);
    let has_copy_per_lane = access.space == Space::Private
        && context.lanes > 1
        && !context.divergence.uniform_objects.is_object_of(context.function, access);
    let is_scalar =
        address.index.is_none() && context.is_uniform(access.object) && !access.is_atomic() && !has_copy_per_lane;
    let route = match access.kind {
        _ if !has_bounds => search(context, access),
        AccessKind::Atomic(kind) => Route::Atomic(plan_atomic(context, value, kind, &address)),
        _ if is_scalar => Route::OnePlace,
        _ if has_copy_per_lane => Route::Private(private_route(context, value, &address)),
        _ if let Some(entries) = table_entries(context, access) => Route::Table(entries),
        _ if let Some(start) = window_start(context, access, &address) => Route::Window(start),
        _ => lane_route(context, value, &address, is_proved),
    };
    let check = match route {
        // Even with `safety=off`, since that is what lets inactive lanes be read.
        Route::Run(run) if !is_proved || reads_past_lanes(context, access, run) => Check::EachTime,
        Route::SlowPath | Route::Search(_) => Check::EachTime,
        _ if is_proved => Check::Proved,
        _ if context.request.spec.safety == Safety::Off => Check::Off,
        _ => Check::EachTime,
    };
    AccessPlan {
        lane_moves: lane_moves(context, value, &route, check),
        jammed_row: context.jam.and_then(|jam| jam.row_of_copy.get(&value).copied()).unwrap_or(0),
        address,
        route,
        check,
        on_failure: if has_bounds && context.may_bail_out.contains(&value) {
            Failure::Bailout
        } else {
            Failure::SlowPath
        },
        prefetch: None,
        object_bytes: object_bytes(context, access),
        is_in_scratch: has_bounds && (is_local(context, access) || access.space == Space::Private),
        needs_writable: access.kind.writes() || context.written_objects.contains(&access.object),
        is_scalar,
        is_packed: context.is_packed(value),
        block_length: block_length(context, access, access.components).filter(|_| !context.is_packed(value)),
    }
}

fn lane_moves(context: &VersionContext, value: Value, route: &Route, check: Check) -> LaneMoves {
    let (function, target) = (context.function, context.request.target);
    let access = function.access(value).expect("an access");
    let is_cold = function[value].block.is_some_and(|it| function.is_cold(it));
    // A store that is blended to spare it a loop must not get one back in a vector that overhangs its array.
    let is_fallback = match route {
        Route::TestedRun { run, .. } => run.partial_store != Some(PartialStore::BlendedUnlessFull),
        _ => matches!(route, Route::Window(_)),
    };
    let is_rare = is_cold || is_fallback || !context.tuning().memory.unrolls_gathers;
    let is_across_rows = matches!(route, Route::Private(PrivateRoute::AcrossRows));
    // The instructions take a 32-bit index as signed, and only one that is checked is sure to be small.
    let suits_instruction =
        (access.components == 1 || is_across_rows) && access.component_bits >= 32 && check != Check::Off;
    match access.kind {
        _ if !is_rare || context.lanes == 1 => LaneMoves::Unrolled,
        AccessKind::Load if suits_instruction && target.has_gather => LaneMoves::OneInstruction,
        AccessKind::Store if suits_instruction && target.has_scatter => LaneMoves::OneInstruction,
        AccessKind::Store if !is_across_rows => LaneMoves::Loop,
        _ => LaneMoves::Unrolled,
    }
}

/// Names the objects that are worth trying before the slow path.
fn search(context: &VersionContext, access: &Access) -> Route {
    let (possible, objects) = (&access.possible_objects, context.objects);
    let is_likely = |index: &usize| {
        (possible.contains(index) || possible.contains(&UNTRACED_OBJECT))
            && objects[*index].space == access.space
            && objects[*index].storage != Storage::None
    };
    let likely: Vec<usize> =
        (0..objects.len()).filter(is_likely).take(context.tuning().memory.max_searched_objects).collect();
    let has_fast_path = !likely.is_empty() && access.space != Space::Private && !access.is_atomic();
    if has_fast_path { Route::Search(likely) } else { Route::SlowPath }
}

fn lane_route(context: &VersionContext, value: Value, address: &Address, is_proved: bool) -> Route {
    let access = context.function.access(value).expect("an access");
    let index = address.index.expect("an offset that varies");
    // Of the lanes that store to one place, the last active one must win.
    match stride_bytes(index).filter(|&stride| stride != 0 || !access.kind.writes()) {
        None => Route::PerLane,
        Some(stride) if !context.tuning().memory.unrolls_gathers && stride.unsigned_abs() > access.bytes() => {
            Route::PerLane
        }
        Some(stride) if index.is_exact && (is_proved || !often_has_inactive_lanes_outside(context, value, stride)) => {
            Route::Run(plan_run(context, value, stride))
        }
        Some(stride) => {
            let run = plan_run(context, value, stride);
            let is_proved = is_proved && !reads_past_lanes(context, access, run);
            let may_overhang = index.is_exact && !is_proved && can_read_into_slack(context, access, stride);
            Route::TestedRun { run, is_proved, may_overhang }
        }
    }
}

/// A run covers its inactive lanes too. At a buffer's end that concerns one vector. But under a branch such as
/// `if (lid < 16)`, a small local array or a wide stride may leave lanes outside in every vector.
fn often_has_inactive_lanes_outside(context: &VersionContext, value: Value, stride: i64) -> bool {
    let (function, frontiers) = (context.function, &context.divergence.frontiers);
    let (access, block) = (function.access(value).expect("an access"), function[value].block.expect("an instruction"));
    let is_wide = stride.unsigned_abs() > context.tuning().cost.max_strided_elements * access.bytes();
    let is_frequent = is_local(context, access) || is_wide && function[block].loop_depth > 0;
    let is_spread = stride.unsigned_abs() > access.bytes();
    let may_leave_object = if is_spread { is_frequent } else { may_overhang_local_array(context, access) };
    frontiers.mask_owner(block) != Block::ENTRY && may_leave_object
}

/// As `if (lid > 0) sum += tile[lid - 1]` does, once in every group, but not a reduction's `tile[lid + step]`.
/// Elsewhere the slow path is less code, and copies a contiguous run quickly enough.
fn may_overhang_local_array(context: &VersionContext, access: &Access) -> bool {
    let AffineForm { terms, constant } = AffineForm::without_overflow(context.function, access.offset);
    let gathers_in_one_instruction =
        context.request.target.has_gather && access.components == 1 && access.component_bits >= 32;
    (constant != 0 || terms.iter().any(|term| term.factor < 0))
        && access.kind == AccessKind::Load
        && is_local(context, access)
        && gathers_in_one_instruction
        && context.tuning().memory.unrolls_gathers
}

/// As for `if (row < n) … a[row * n + k]` in a group of more than `n`, whose last vector always overhangs the array.
fn can_read_into_slack(context: &VersionContext, access: &Access, stride: i64) -> bool {
    let strides = access.bytes() as i64 + 1..=(LOCAL_SLACK_BYTES / context.lanes) as i64;
    access.kind == AccessKind::Load && is_local(context, access) && strides.contains(&stride)
}

/// From the lowest lane's first byte to the highest lane's last.
fn covered_bytes(context: &VersionContext, access: &Access, stride: i64) -> u64 {
    stride.unsigned_abs() * (context.lanes - 1) + access.bytes()
}

fn reads_past_lanes(context: &VersionContext, access: &Access, run: Run) -> bool {
    run.checked_bytes != covered_bytes(context, access, run.stride)
}

/// For lanes that lie `stride` bytes apart.
pub fn plan_run(context: &VersionContext, value: Value, stride: i64) -> Run {
    let (access, is_packed) = (context.function.access(value).expect("an access"), context.is_packed(value));
    let (width, components, covered) =
        (access.component_bytes(), access.components, covered_bytes(context, access, stride));
    let fills_blocks = |count: u64| block_length(context, access, count).filter(|&length| count.is_multiple_of(length));
    if access.kind.writes() || is_packed {
        let is_contiguous = stride == access.bytes() as i64;
        let is_wide = is_contiguous && (is_packed || fills_blocks(components).is_none());
        let transfer = if is_wide { Transfer::Wide(components * context.lanes) } else { Transfer::PerLane };
        let is_one_vector = is_contiguous && (is_packed || components == 1);
        let partial_store = access.kind.writes().then(|| match blends_lane_by_lane(context, value, stride) {
            true => PartialStore::BlendedUnlessFull,
            false => partial_store(context, access, is_one_vector),
        });
        return Run { stride, checked_bytes: covered, transfer, partial_store };
    }

    let (step, is_whole) = (stride.unsigned_abs() / width, stride.unsigned_abs().is_multiple_of(width));
    let loaded = match stride {
        0 => components,
        _ if is_whole && (components..=max_shuffled_stride(components)).contains(&step) => step * context.lanes,
        _ => return Run { stride, checked_bytes: covered, transfer: Transfer::PerLane, partial_store: None },
    };
    let transfer = fills_blocks(step).filter(|_| components > 1).map_or(Transfer::Wide(loaded), Transfer::Transposed);
    // The load also covers the gap behind the last lane, for which local memory has `LOCAL_SLACK_BYTES`.
    let checked_bytes = if is_local(context, access) { covered } else { loaded * width };
    Run { stride, checked_bytes, transfer, partial_store: None }
}

/// Where the active lanes change from one iteration to the next, as in a triangular loop, the end of a loop over them
/// is mispredicted. For one machine vector, that costs more than reading and writing every lane.
fn blends_lane_by_lane(context: &VersionContext, store: Value, stride: i64) -> bool {
    let function = context.function;
    let access = function.access(store).expect("an access");
    is_local(context, access)
        && access.components == 1
        && stride.unsigned_abs() > access.bytes()
        && context.lanes <= context.request.target.native_lanes()
        && function[store].block.is_some_and(|it| function[context.divergence.frontiers.mask_owner(it)].loop_depth > 0)
}

/// `is_one_vector` says that the lanes' elements are consecutive.
fn partial_store(context: &VersionContext, access: &Access, is_one_vector: bool) -> PartialStore {
    let target = context.request.target;
    let can_mask = target.min_masked_store_bytes.is_some_and(|min| access.component_bytes() >= min);
    match is_one_vector {
        true if can_mask && target.has_mask_registers => PartialStore::Masked,
        true if is_local(context, access) => PartialStore::Blended,
        true if can_mask => PartialStore::MaskedUnlessFull,
        _ => PartialStore::EachLaneUnlessFull,
    }
}

/// The components in one of the target's shuffle blocks, if `count` of them in each lane are best moved in blocks.
fn block_length(context: &VersionContext, access: &Access, count: u64) -> Option<u64> {
    let length = context.request.target.shuffle_block_bits / u64::from(access.component_bits);
    let is_worthwhile = length <= context.tuning().memory.max_transposed_components && 2 * count > length;
    (is_worthwhile && (2..=context.lanes).contains(&length)).then_some(length)
}

fn private_route(context: &VersionContext, value: Value, address: &Address) -> PrivateRoute {
    let access = context.function.access(value).expect("an access");
    let Some(Storage::Private { bytes, granule }) = storage(context, access) else { unreachable!("a private object") };
    let is_interleaved = granule < bytes || granule == access.component_bytes();
    if !is_interleaved {
        PrivateRoute::AcrossCopies(bytes)
    } else if address.index.is_none() {
        let block = context.function[value].block.expect("an instruction");
        let first_waiting = context.divergence.frontiers.waiting(block).next();
        PrivateRoute::Row {
            is_masked: first_waiting
                .is_some_and(|it| may_yet_access(context.function, it, |it| it.space == Space::Private)),
        }
    } else if access.components == 1 && bytes / granule <= context.tuning().memory.max_tried_elements {
        PrivateRoute::EachRow(bytes / granule)
    } else {
        PrivateRoute::AcrossRows
    }
}
