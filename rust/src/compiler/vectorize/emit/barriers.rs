//! Barriers, by making each vector of a group a coroutine.
//!
//! A group runs in passes. In each, every vector goes on from the barrier that it waits at to its next one, or to its
//! end. Since the split comes after vectorizing, a uniform or affine value is kept once for a whole vector, and a
//! barrier that only some work-items reach can't hang.
//!
//! A spin loop yields in the same way. A pass in which one has yielded is followed by one that resumes only those, so
//! that no barrier is left early.

use super::Emitter;
use crate::abi::Safety;
use crate::abi::{NO_ARRIVAL, Space, Worker};
use crate::compiler::legalize::{Cfg, Op};
use crate::compiler::llvm::{Block, Opcode, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::offset_of;

/// A frame's state is the number of the barrier that its vector waits at, counted from 1, or one of these.
const NOT_STARTED: i64 = 0;
const FINISHED: i64 = -1;
/// Added to the number of a yield point.
const YIELDED: i64 = 1 << 30;
/// A lock that another thread holds is usually free again by then.
const SPINS_PER_TURN: i64 = 64;

/// An edge that is still a plain jump, so that the function is in SSA form before the split.
pub(super) struct Suspension {
    state: i64,
    before: Block,
    after: Block,
}

pub(super) struct Passes {
    /// Where a pass begins that resumes all vectors, and where any does.
    release: Block,
    start: Block,
    first_frame: Value,
    /// Variables: all ones after the first pass; whether a vector waits; the next vector's frame.
    started: Value,
    unfinished: Value,
    next_frame: Value,
    /// Variables, if the kernel yields: whether a vector has in this pass, and whether one had in the last.
    yields: Option<(Value, Value)>,
}

pub(super) struct Schedule {
    /// Switches on the frame's state.
    dispatch: Block,
    /// The load of that state. Its operand is the frame, whatever has become of its variable.
    state: Value,
    /// Where the item function's code begins.
    body: Block,
    /// Notes that the vector waits, and goes on to `next_vector`.
    suspend: Block,
    next_vector: Block,
}

impl Emitter<'_, '_> {
    pub(super) fn begin_passes(&self) -> Passes {
        let builder = self.builder;
        let flag = || builder.variable(self.context.int(1));
        let has_yields = self.plan.order.all_instructions().any(|it| Op::of(it) == Some(Op::Yield));
        let passes = Passes {
            release: builder.new_block("release"),
            start: builder.new_block("pass"),
            first_frame: self.frame,
            started: builder.variable(self.context.int(32)),
            unfinished: flag(),
            next_frame: builder.variable(self.context.pointer()),
            yields: has_yields.then(|| (flag(), flag())),
        };
        builder.store(builder.i32(0), passes.started);
        passes.yields.inspect(|&(has_yielded, _)| _ = builder.store(builder.bool(false), has_yielded));
        self.fall_to(passes.release);
        builder.store(builder.bool(false), passes.unfinished);
        if self.plan.spec.safety == Safety::Strict {
            self.arrive(NO_ARRIVAL.into(), 0);
        }
        self.fall_to(passes.start);
        if let Some((has_yielded, had_yielded)) = passes.yields {
            builder.store(builder.read(has_yielded), had_yielded);
            builder.store(builder.bool(false), has_yielded);
        }
        builder.store(passes.first_frame, passes.next_frame);
        passes
    }

    pub(super) fn end_passes(&self, passes: &Passes) {
        let builder = self.builder;
        builder.store(builder.i32(-1), passes.started);
        if let Some((has_yielded, _)) = passes.yields {
            self.poll_for_stop();
            self.require(builder.not(builder.read(has_yielded)), passes.start);
        }
        self.require(builder.not(builder.read(passes.unfinished)), passes.release);
    }

    pub(super) fn resume_vector(&mut self, passes: &Passes) -> Schedule {
        let builder = self.builder;
        self.frame = builder.read(passes.next_frame);
        let frame_bytes = self.worker_field(self.context.int(64), offset_of!(Worker, frame_bytes));
        builder.store(builder.offset(self.frame, frame_bytes), passes.next_frame);
        if self.plan.item.objects.iter().any(|object| object.space == Space::Private) {
            builder.store(self.frame, builder.offset_by(self.worker, offset_of!(Worker, frame) as u64));
        }

        let [body, suspend, next_vector] = ["body", "suspend", "next"].map(|name| builder.new_block(name));
        let state = builder.load(self.context.int(32), self.frame);
        let schedule = Schedule { dispatch: builder.block(), state, body, suspend, next_vector };
        let mut resumed = builder.and(state, builder.read(passes.started));
        let has_yielded = |state| builder.slt(builder.i32(YIELDED), state);
        if let Some((_, had_yielded)) = passes.yields {
            let stays = builder.and(builder.read(had_yielded), builder.not(has_yielded(state)));
            resumed = builder.select(stays, builder.i32(FINISHED), resumed);
            builder.store(builder.i32(0), self.spins);
        }
        let switch = builder.switch(resumed, next_vector);
        switch.add_case(builder.i32(NOT_STARTED), body);
        // This edge is never taken. It keeps `suspend` reachable until the barriers lead there.
        switch.add_case(builder.i32(FINISHED - 1), suspend);
        builder.at_end(suspend).store(builder.bool(true), passes.unfinished);
        if let Some((any_yielded, _)) = passes.yields {
            let state = builder.load(self.context.int(32), self.frame);
            builder.store(builder.or(builder.read(any_yielded), has_yielded(state)), any_yielded);
        }
        builder.jump(next_vector);
        builder.at_end(body);
        schedule
    }

    pub(super) fn finish_vector(&self, schedule: &Schedule) {
        self.builder.store(self.builder.i32(FINISHED), self.frame);
        self.fall_to(schedule.next_vector);
    }

    pub(super) fn barrier(&mut self, line: u64) {
        if self.plan.spec.safety == Safety::Strict {
            self.arrive(self.suspensions.len() as u64 + 1, line);
        }
        self.suspend(0);
    }

    /// Lets the rest of the group run, if this work-item has spun for a while.
    pub(super) fn yield_turn(&mut self) {
        let (builder, goes_on) = (self.builder, self.builder.new_block(""));
        let spins = builder.add(builder.read(self.spins), builder.i32(1));
        builder.store(spins, self.spins);
        self.doubt(builder.ule(builder.i32(SPINS_PER_TURN), spins), goes_on);
        self.suspend(YIELDED);
        builder.store(builder.i32(0), self.spins);
        self.fall_to(goes_on);
    }

    fn suspend(&mut self, kind: i64) {
        let (before, after) = (self.builder.block(), self.builder.new_block("resume"));
        self.fall_to(after);
        self.suspensions.push(Suspension { state: kind + self.suspensions.len() as i64 + 1, before, after });
    }

    /// Returns a call of `split_at_barriers` that may come after a pass run.
    pub(super) fn track_split(&self, schedule: &Schedule) -> impl FnOnce(&mut Emitter, u64) -> u64 + use<> {
        let blocks = [schedule.dispatch, schedule.body, schedule.suspend, schedule.next_vector].map(Block::track);
        let state = schedule.state.track();
        let edges: Vec<_> = self.suspensions.iter().map(|it| (it.before.track(), it.after.track())).collect();
        move |emitter, first_free| {
            for (suspension, (before, after)) in emitter.suspensions.iter_mut().zip(edges) {
                (suspension.before, suspension.after) = (before.get(), after.get());
            }
            let [dispatch, body, suspend, next_vector] = blocks.map(|block| block.get());
            emitter
                .split_at_barriers(&Schedule { dispatch, state: state.get(), body, suspend, next_vector }, first_free)
        }
    }

    /// Cuts the edges of the barriers, and keeps what lives across them in the frame from `first_free` on.
    /// Returns the frame's size. It leaves new variables to be promoted.
    pub(super) fn split_at_barriers(&self, schedule: &Schedule, first_free: u64) -> u64 {
        let builder = self.builder;
        let cfg = Cfg::new(schedule.body.function());
        let dispatch = schedule.dispatch.terminator();
        let frame = schedule.state.operand(0);
        let before_of: FxHashMap<usize, usize> =
            self.suspensions.iter().map(|it| (cfg.number[&it.after], cfg.number[&it.before])).collect();

        let (mut used, mut repeats) = (first_free, FxHashMap::default());
        let body = (0..cfg.blocks.len()).filter(|&block| cfg.dominates(cfg.number[&schedule.body], block));
        let values: Vec<Value> =
            body.flat_map(|block| cfg.blocks[block].instructions()).filter(|it| !it.ty().is_void()).collect();
        let in_body = |value: Value| {
            value.opcode().is_some() && cfg.dominates(cfg.number[&schedule.body], cfg.number[&value.block()])
        };
        // Backwards, so that an operand comes after the copies that use it.
        for value in values.into_iter().rev() {
            let uses = distant_uses(value);
            let live = live_in(&cfg, value, &uses);
            let mut crossed: Vec<(usize, usize)> =
                live.iter().filter_map(|&after| Some((*before_of.get(&after)?, after))).collect();
            crossed.sort_unstable();
            if crossed.is_empty() {
                continue;
            }
            if is_cheap(value) && value.operands().into_iter().filter(|&it| in_body(it)).count() <= 1 {
                for (user, index, block) in uses {
                    builder.before(if user.is_a(Opcode::LLVMPHI) { block.terminator() } else { user });
                    user.set_operand(index, builder.like(value, value.ty(), &value.operands()).expect("arithmetic"));
                }
                continue;
            }
            let size = self.module.size_of(value.ty());
            let slot = used.next_multiple_of(size.clamp(1, 64));
            used = slot + size;

            let variable = builder.after(value).variable(value.ty());
            builder.store(value, variable);
            for (user, index, block) in uses {
                builder.before(if user.is_a(Opcode::LLVMPHI) { block.terminator() } else { user });
                user.set_operand(index, builder.read(variable));
            }
            let block = cfg.number[&value.block()];
            let is_in_inner_loop =
                *repeats.entry(block).or_insert_with(|| repeats_without_barrier(&cfg, block, schedule, &before_of));
            let unsaved = if is_in_inner_loop {
                reached_without_barrier(&cfg, value, &live, &before_of)
            } else {
                // Saved where it is made, it need not be loaded and saved again at each barrier of a loop.
                builder.store(value, builder.after(value).offset_by(frame, slot));
                FxHashSet::default()
            };
            for (before, after) in crossed {
                if unsaved.contains(&before) {
                    builder.before(cfg.blocks[before].terminator());
                    builder.store(builder.read(variable), builder.offset_by(frame, slot));
                }
                builder.before(cfg.blocks[after].first_statement().expect("a terminator"));
                builder.store(builder.load(value.ty(), builder.offset_by(frame, slot)), variable);
            }
        }

        for &Suspension { state, before, after } in &self.suspensions {
            before.terminator().erase();
            builder.at_end(before).store(builder.i32(state), frame);
            builder.jump(schedule.suspend);
            dispatch.add_case(builder.i32(state), after);
        }
        used
    }
}

/// Whether computing a value again costs no more than loading it.
fn is_cheap(value: Value) -> bool {
    use Opcode::*;
    !value.ty().is_vector()
        && matches!(value.opcode(), Some(LLVMAdd | LLVMICmp | LLVMMul | LLVMShl | LLVMSExt | LLVMZExt | LLVMTrunc))
}

/// The uses outside a value's own block: the user, the operand's index, and the block that needs the value.
fn distant_uses(value: Value) -> Vec<(Value, usize, Block)> {
    let users: FxHashSet<Value> = value.users().into_iter().collect();
    let mut uses = Vec::new();
    for user in users {
        let incoming = user.is_a(Opcode::LLVMPHI).then(|| user.incoming());
        let places = user.operands().into_iter().enumerate().filter(|&(_, operand)| operand == value);
        uses.extend(
            places.map(|(index, _)| (user, index, incoming.as_ref().map_or(user.block(), |edges| edges[index].1))),
        );
    }
    uses.retain(|&(_, _, block)| block != value.block());
    uses
}

/// The blocks at whose start a value is still needed.
fn live_in(cfg: &Cfg, value: Value, uses: &[(Value, usize, Block)]) -> FxHashSet<usize> {
    let mut pending: Vec<usize> = uses.iter().filter_map(|(_, _, block)| cfg.number.get(block).copied()).collect();
    let mut live = FxHashSet::default();
    while let Some(block) = pending.pop() {
        if cfg.blocks[block] != value.block() && live.insert(block) {
            pending.extend(&cfg.predecessors[block]);
        }
    }
    live
}

/// The blocks that a value gets to before any barrier has saved it.
fn reached_without_barrier(
    cfg: &Cfg,
    value: Value,
    live: &FxHashSet<usize>,
    resumes: &FxHashMap<usize, usize>,
) -> FxHashSet<usize> {
    let (mut pending, mut reached) = (vec![cfg.number[&value.block()]], FxHashSet::default());
    while let Some(block) = pending.pop() {
        if reached.insert(block) {
            pending
                .extend(cfg.successors[block].iter().filter(|next| live.contains(next) && !resumes.contains_key(next)));
        }
    }
    reached
}

/// Whether a block lies in a loop that one vector can go round without stopping.
fn repeats_without_barrier(cfg: &Cfg, start: usize, schedule: &Schedule, resumes: &FxHashMap<usize, usize>) -> bool {
    let (mut pending, mut reached) = (vec![start], FxHashSet::default());
    while let Some(block) = pending.pop() {
        let goes_on = |next: &&usize| cfg.blocks[**next] != schedule.next_vector && !resumes.contains_key(next);
        pending.extend(cfg.successors[block].iter().filter(goes_on).filter(|&&next| reached.insert(next)));
    }
    reached.contains(&start)
}
