//! Writes one access: its fast path, what follows a failed check, and where the two meet again.

use super::atomics::update_atomically;
use super::bounds::Bounds;
use super::checks::Checker;
use super::context::AccessContext;
use super::gather_scatter::gather_or_scatter;
use super::one_place::access_one_place;
use super::pointers::LanePointers;
use super::prefetch::{prefetch_bytes, prefetch_down_column, prefetch_each_lane, prefetch_indirect};
use super::private::{access_private, access_rows};
use super::runs::access_run;
use super::search::find_lanes;
use super::slow_path::{access_slowly, call_slow_path};
use super::table::{look_up, permute};
use crate::compiler::codegen::active::Active;
use crate::compiler::codegen::code_copy::{CodeCopy, Iteration};
use crate::compiler::codegen::packs::build_operand;
use crate::compiler::ir;
use crate::compiler::llvm::{Block, Builder, Value};
use crate::compiler::plan::{Check, Failure, Prefetch, PrivateRoute, Route, Run};

/// The end of one path through an access: its last block, which is still open, and what it has read.
type PathEnd = (Block, Vec<Value>);

/// Returns the components read: scalars if all lanes read the same ones, and else vectors. Or it returns one pack.
pub fn emit_access(active: Active, copy: CodeCopy, value: ir::Value) -> Vec<Value> {
    let (builder, plan) = (active.builder, &copy.accesses[&value]);
    let (values, access) = (active.values, active.values.function.access(value).expect("an access"));
    let stored = values.plan.packs.by_leader.get(&value).and_then(|pack| pack.operands.first());
    let packed = stored.map(|operand| build_operand(values, operand, access.components));
    let context = AccessContext { active, access, plan, packed };
    if plan.check == Check::Hoisted {
        return access_unchecked(context, value, copy.iteration.expect("a fast copy"));
    }
    if let Some(object) = active.marked_object(value) {
        let narrow = || active.zero_inactive(builder.resize(values.vector(access.offset), 32, false));
        let offsets = if values.is_uniform(access.offset) { values.scalar(access.offset) } else { narrow() };
        active.vector.private.raise_mark(builder, object, offsets);
    }
    if let Some(Prefetch::Indirect(prefetch)) = plan.prefetch {
        prefetch_indirect(context, copy, value, prefetch);
    }
    let on_failure = match plan.on_failure {
        Failure::SlowPath => builder.new_block("slow"),
        Failure::Bailout => copy.bailout.expect("the speculative version"),
        Failure::CheckedCopy => copy.checked_copy.expect("a checked copy"),
    };
    let common = context.common_offset();
    if matches!(plan.route, Route::OnePlace)
        && plan.on_failure == Failure::SlowPath
        && !access.kind.writes()
        && active.simd.lanes > 1
    {
        return load_from_either_path(context, value, common, on_failure);
    }
    let mut ends = fast_paths(context, value, common, on_failure);
    match plan.on_failure {
        Failure::SlowPath if on_failure.has_predecessors() => {
            builder.at_end(on_failure);
            let read = access_slowly(context, common);
            ends.push((builder.block(), read));
        }
        Failure::SlowPath => on_failure.erase(),
        Failure::Bailout | Failure::CheckedCopy => {}
    }
    join(builder, ends)
}

/// The paths meet before the load, so that it can fold into the instruction that spreads it over the lanes.
fn load_from_either_path(context: AccessContext, value: ir::Value, common: Value, slow: Block) -> Vec<Value> {
    let (builder, bounds) = (context.active.builder, Bounds::of(context.active, value, context.plan));
    Checker { context, bounds, common, check: context.plan.check, on_failure: slow }.one_place();
    let fast = (builder.block(), vec![builder.offset(bounds.start, common)]);
    if !slow.has_predecessors() {
        slow.erase();
        return access_one_place(context, fast.1[0]);
    }
    builder.at_end(slow);
    let copy = call_slow_path(context, common);
    access_one_place(context, join(builder, vec![fast, (builder.block(), vec![copy])])[0])
}

fn fast_paths(context: AccessContext, value: ir::Value, common: Value, on_failure: Block) -> Vec<PathEnd> {
    let AccessContext { active, plan, .. } = context;
    let (builder, mut ends) = (active.builder, Vec::new());
    let checker =
        || Checker { context, bounds: Bounds::of(active, value, plan), common, check: plan.check, on_failure };
    let read = match plan.route {
        Route::SlowPath => {
            builder.jump(on_failure);
            return ends;
        }
        Route::Search(ref candidates) => match find_lanes(context, candidates, on_failure) {
            pointers if plan.is_scalar => {
                access_one_place(context, pointers.at(builder, active.last_of(pointers.indices)))
            }
            pointers => gather_or_scatter(context, pointers),
        },
        Route::OnePlace => {
            let checker = checker();
            checker.one_place();
            access_one_place(context, builder.offset(checker.bounds.start, common))
        }
        Route::Run(run) => access_run_and_prefetch(context, run, checker().run(run)),
        Route::TestedRun { run, is_proved, may_overhang } => {
            let (checker, uneven) = (checker(), builder.new_block("uneven"));
            let check = if is_proved { Check::Proved } else { Check::EachTime };
            let tester = Checker { check, on_failure: uneven, ..checker };
            let lowest = if may_overhang { tester.run_to_last_active(run) } else { tester.run(run) };
            let read = access_run_and_prefetch(context, run, lowest);
            ends.push((builder.block(), read));
            builder.at_end(uneven);
            gather_or_scatter(context, checker.lanes())
        }
        Route::PerLane => {
            let pointers = checker().lanes();
            prefetch_each_lane(context, pointers);
            gather_or_scatter(context, pointers)
        }
        Route::Table(entries) => vec![look_up(checker(), entries)],
        Route::Window(start) => {
            let (checker, apart) = (checker(), builder.new_block("apart"));
            let (window, elements) = Checker { on_failure: apart, ..checker }.window(start);
            let read = permute(context, window, active.simd.lanes, elements);
            ends.push((builder.block(), vec![read]));
            builder.at_end(apart);
            gather_or_scatter(context, checker.lanes())
        }
        Route::Private(route) => access_private(checker(), route),
        Route::Atomic(atomic) => vec![update_atomically(context, atomic, checker().aligned_lanes(atomic.is_aligned))],
    };
    ends.push((builder.block(), read));
    ends
}

fn access_run_and_prefetch(context: AccessContext, run: Run, lowest: Value) -> Vec<Value> {
    if let Some(Prefetch::Ahead { distance, bytes, size_limit }) = context.plan.prefetch {
        let Active { builder, values, runtime, .. } = context.active;
        let mut distance = builder.i64(distance as i64);
        if let Some(limit) = size_limit {
            let size = runtime.launch.size_of(values.scalar(context.access.object), false);
            distance = builder.select(builder.ult(size, builder.i64(limit as i64)), distance, builder.i64(0));
        }
        prefetch_bytes(context, builder.offset(lowest, distance), bytes);
    }
    prefetch_each_lane(context, LanePointers::spaced(context.active.simd, lowest, run.stride));
    access_run(context, run, lowest)
}

/// In a loop's fast copy, or in a stretch. The place comes from the start and the step that were checked, and not from
/// the offset.
fn access_unchecked(context: AccessContext, value: ir::Value, iteration: &Iteration) -> Vec<Value> {
    let (builder, hoisted) = (context.active.builder, iteration.hoisted[&value]);
    let distance = iteration.distance(hoisted);
    match context.plan.route {
        Route::OnePlace => access_one_place(context, builder.offset(hoisted.first, distance)),
        Route::Run(run) => {
            let lowest = builder.offset(hoisted.first, distance);
            prefetch_down_column(context, lowest, hoisted);
            access_run_and_prefetch(context, run, lowest)
        }
        Route::Private(PrivateRoute::Row { is_masked }) => {
            let start = Bounds::of(context.active, value, context.plan).start;
            access_rows(context, start, builder.add(hoisted.offset.start, distance), is_masked)
        }
        ref other => unreachable!("the check of {other:?} is hoisted"),
    }
}

fn join(builder: &Builder, mut ends: Vec<PathEnd>) -> Vec<Value> {
    if let [(block, read)] = &mut ends[..] {
        builder.at_end(*block);
        return std::mem::take(read);
    }
    let joined = builder.new_block("");
    ends.iter().for_each(|&(block, _)| builder.at_end(block).jump(joined));
    builder.at_end(joined);
    let merge = |index: usize| {
        let incoming: Vec<(Value, Block)> = ends.iter().map(|(block, read)| (read[index], *block)).collect();
        builder.phi(incoming[0].0.ty(), &incoming)
    };
    (0..ends[0].1.len()).map(merge).collect()
}
