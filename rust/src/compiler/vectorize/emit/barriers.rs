//! Barriers, by making each vector of a group a coroutine.
//!
//! A group runs in passes. In each, every vector goes on from the barrier that it waits at to its next one, or to its
//! end. Since the split comes after vectorizing, a uniform or affine value is kept once for a whole vector, and a
//! barrier that only some work-items reach can't hang.

use super::Emitter;
use crate::compiler::Safety;
use crate::compiler::layout::{Space, Worker};
use crate::compiler::llvm::{Block, Opcode, Value};
use crate::compiler::middle::Cfg;
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::offset_of;

/// A frame's state is the number of the barrier that its vector waits at, counted from 1, or one of these.
const NOT_STARTED: i64 = 0;
const FINISHED: i64 = -1;

/// An edge that is still a plain jump, so that the function is in SSA form before the split.
pub(super) struct Barrier {
    before: Block,
    after: Block,
}

pub(super) struct Passes {
    start: Block,
    first_frame: Value,
    /// Variables: all ones after the first pass; whether a vector waits; the next vector's frame.
    started: Value,
    unfinished: Value,
    next_frame: Value,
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
        let passes = Passes {
            start: builder.new_block("pass"),
            first_frame: self.frame,
            started: builder.variable(self.context.int(32)),
            unfinished: builder.variable(self.context.int(1)),
            next_frame: builder.variable(self.context.pointer()),
        };
        builder.store(builder.i32(0), passes.started);
        self.fall_to(passes.start);
        builder.store(builder.bool(false), passes.unfinished);
        builder.store(passes.first_frame, passes.next_frame);
        passes
    }

    pub(super) fn end_passes(&self, passes: &Passes) {
        let builder = self.builder;
        builder.store(builder.i32(-1), passes.started);
        self.require(builder.not(builder.read(passes.unfinished)), passes.start);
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
        let switch = builder.switch(builder.and(state, builder.read(passes.started)), next_vector);
        switch.add_case(builder.i32(NOT_STARTED), body);
        // This edge is never taken. It keeps `suspend` reachable until the barriers lead there.
        switch.add_case(builder.i32(FINISHED - 1), suspend);
        builder.at_end(suspend).store(builder.bool(true), passes.unfinished);
        builder.jump(next_vector);
        builder.at_end(body);
        schedule
    }

    pub(super) fn finish_vector(&self, schedule: &Schedule) {
        self.builder.store(self.builder.i32(FINISHED), self.frame);
        self.fall_to(schedule.next_vector);
    }

    pub(super) fn barrier(&mut self, line: u64) {
        if self.plan.variant.safety == Safety::Strict {
            self.arrive(self.barriers.len() as u64 + 1, line);
        }
        let barrier = Barrier { before: self.builder.block(), after: self.builder.new_block("resume") };
        self.fall_to(barrier.after);
        self.barriers.push(barrier);
    }

    /// Cuts the edges of the barriers, and keeps what lives across them in the frame from `first_free` on.
    /// Returns the frame's size. It leaves new variables to be promoted.
    pub(super) fn split_at_barriers(&self, schedule: &Schedule, first_free: u64) -> u64 {
        let builder = self.builder;
        let cfg = Cfg::new(schedule.body.function());
        let dispatch = schedule.dispatch.terminator();
        let frame = schedule.state.operand(0);
        let before_of: FxHashMap<usize, usize> =
            self.barriers.iter().map(|it| (cfg.number[&it.after], cfg.number[&it.before])).collect();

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

        for (number, barrier) in (1..).zip(&self.barriers) {
            barrier.before.terminator().erase();
            builder.at_end(barrier.before).store(builder.i32(number), frame);
            builder.jump(schedule.suspend);
            dispatch.add_case(builder.i32(number), barrier.after);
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
