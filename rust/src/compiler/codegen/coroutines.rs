//! Barriers, by making each vector of a group a coroutine.
//!
//! A group runs in passes. In each, every vector goes on from the barrier that it waits at to its next one, or to its
//! end. Since the [split](super::frames) comes after vectorizing, a uniform or affine value is kept once for a whole
//! vector, and a barrier that only some work-items reach can't hang.
//!
//! A spin loop yields in the same way. A pass in which one has yielded is followed by one that resumes only those, so
//! that no barrier is left early. Work-items that keep lock-step on one lane also stop at *steps*, and while any waits
//! at one, a pass resumes only those at the earliest.

use super::branches::Branches;
use super::frames::{Split, Suspension};
use super::runtime::Runtime;
use crate::abi::{NO_ARRIVAL, Worker};
use crate::compiler::llvm::{Block, Builder, Value};
use crate::compiler::plan::Coroutines;
use std::cell::RefCell;
use std::mem::offset_of;

/// A frame's state is the number of the barrier that its vector waits at, counted from 1, or one of these.
const NOT_STARTED: i64 = 0;
const FINISHED: i64 = -1;
/// Added to the number of a step, or of a yield point.
const STEPPED: i64 = 1 << 29;
const YIELDED: i64 = 1 << 30;
/// The [turn](turn_of) of a vector that has finished or waits at a barrier.
const LAST_TURN: i64 = i32::MAX as i64;

/// The loop that goes over a group's vectors until all have finished.
pub struct Passes<'a> {
    runtime: &'a Runtime<'a>,
    plan: Coroutines,
    /// Where a pass begins that resumes all vectors, and where any does.
    release: Block,
    start: Block,
    /// A variable: 0 in the first pass, and then all ones. Until then, a frame's state is an earlier group's.
    has_started: Value,
    /// Variables: whether a vector waits, and the next vector's frame.
    is_unfinished: Value,
    next_frame: Value,
    yields: Option<Yields>,
}

/// Variables.
#[derive(Clone, Copy)]
struct Yields {
    /// The turn of this pass, and the earliest that a vector has been left with in it.
    turn: Value,
    next_turn: Value,
    /// How often the running work-item has passed a yield point since it last stopped.
    spins: Value,
}

/// The vector whose turn it is.
pub struct Coroutine<'a> {
    passes: &'a Passes<'a>,
    pub frame: Value,
    next_vector: Block,
    split: RefCell<Split>,
}

impl<'a> Passes<'a> {
    /// Goes on at the start of each pass.
    pub fn begin(runtime: &'a Runtime<'a>, plan: Coroutines) -> Passes<'a> {
        let (builder, context) = (runtime.builder, runtime.builder.context());
        let (flag, number) = (|| builder.variable(context.int(1)), || builder.variable(context.int(32)));
        let passes = Passes {
            runtime,
            plan,
            release: builder.new_block("release"),
            start: builder.new_block("pass"),
            has_started: number(),
            is_unfinished: flag(),
            next_frame: builder.variable(context.pointer()),
            yields: plan.spins_per_yield.map(|_| Yields { turn: number(), next_turn: number(), spins: number() }),
        };
        builder.store(builder.i32(0), passes.has_started);
        passes.yields.inspect(|yields| _ = builder.store(builder.i32(LAST_TURN), yields.next_turn));
        builder.fall_to(passes.release);
        builder.store(builder.bool(false), passes.is_unfinished);
        if plan.checks_barriers {
            runtime.check_barrier(builder.i64(0), NO_ARRIVAL, 0, builder.i64(0));
        }
        builder.fall_to(passes.start);
        if let Some(yields) = passes.yields {
            builder.store(builder.read(yields.next_turn), yields.turn);
            builder.store(builder.i32(LAST_TURN), yields.next_turn);
        }
        builder.store(runtime.launch.pointer_member(offset_of!(Worker, frames)), passes.next_frame);
        passes
    }

    /// Goes on after the last pass.
    pub fn end(&self) {
        let builder = self.runtime.builder;
        builder.store(builder.i32(-1), self.has_started);
        if let Some(yields) = self.yields {
            self.runtime.poll_stop_flag();
            builder.branch_if(builder.eq(builder.read(yields.next_turn), builder.i32(LAST_TURN)), self.start);
        }
        builder.branch_if(builder.not(builder.read(self.is_unfinished)), self.release);
    }

    /// Takes the next frame, and goes on if its vector has yet to start. The split adds the ways into the others.
    pub fn resume_next(&self, has_private_objects: bool) -> Coroutine<'_> {
        let (builder, launch, state_type) =
            (self.runtime.builder, self.runtime.launch, self.runtime.builder.context().int(32));
        let frame = builder.read(self.next_frame);
        let frame_bytes = launch.member(builder.context().int(64), offset_of!(Worker, frame_bytes));
        builder.store(builder.offset(frame, frame_bytes), self.next_frame);
        if has_private_objects {
            launch.set_member(offset_of!(Worker, frame), frame);
        }

        let [body, suspend, next_vector] = ["body", "suspend", "next"].map(|name| builder.new_block(name));
        let state = builder.load(state_type, frame);
        let mut resumed = builder.and(state, builder.read(self.has_started));
        if let Some(yields) = self.yields {
            let stays = builder.slt(builder.read(yields.turn), turn_of(builder, state));
            resumed = builder.select(stays, builder.i32(FINISHED), resumed);
            builder.store(builder.i32(0), yields.spins);
        }
        let dispatch = builder.switch(resumed, next_vector);
        dispatch.add_case(builder.i32(NOT_STARTED), body);
        // This edge is never taken. It keeps `suspend` reachable until the barriers lead there.
        dispatch.add_case(builder.i32(FINISHED - 1), suspend);

        builder.at_end(suspend).store(builder.bool(true), self.is_unfinished);
        builder.jump(next_vector);
        builder.at_end(body);
        let split = Split {
            state: state.track(),
            dispatch: dispatch.track(),
            body: body.track(),
            suspend: suspend.track(),
            next_vector: next_vector.track(),
            suspensions: Vec::new(),
        };
        Coroutine { passes: self, frame, next_vector, split: RefCell::new(split) }
    }
}

/// Of the vectors of a group, those with the lowest go on. All that have yielded have the same.
fn turn_of(builder: &Builder, state: Value) -> Value {
    let early = builder.apply("llvm.smin", &[state, builder.i32(YIELDED)]);
    builder.select(builder.slt(builder.i32(STEPPED), state), early, builder.i32(LAST_TURN))
}

impl Coroutine<'_> {
    /// `absent` gives the vector's work-items that have not come to it, as bits.
    pub fn barrier(&self, column: Value, line: u32, absent: impl FnOnce() -> Value) {
        if self.passes.plan.checks_barriers {
            self.passes.runtime.check_barrier(column, self.next_number(), line, absent());
        }
        self.suspend(self.next_number().into());
    }

    /// Lets the rest of the group run, if this work-item has spun for a while.
    pub fn yield_point(&self) {
        let (builder, passes) = (self.passes.runtime.builder, self.passes);
        let (Yields { spins, .. }, limit) =
            passes.yields.zip(passes.plan.spins_per_yield).expect("a kernel that yields");
        let (count, goes_on) = (builder.add(builder.read(spins), builder.i32(1)), builder.new_block(""));
        builder.store(count, spins);
        builder.unlikely(builder.ule(builder.i32(limit.into()), count), goes_on);
        self.suspend(YIELDED + i64::from(self.next_number()));
        builder.store(builder.i32(0), spins);
        builder.fall_to(goes_on);
    }

    pub fn step(&self) {
        self.suspend(STEPPED + i64::from(self.next_number()));
    }

    /// Goes on where the next vector's turn comes. Returns where the function is still to be split.
    pub fn finish(self, column: Value) -> Split {
        let (runtime, builder) = (self.passes.runtime, self.passes.runtime.builder);
        if self.passes.plan.checks_barriers {
            runtime.check_barrier(column, 0, 0, builder.i64(0));
        }
        builder.store(builder.i32(FINISHED), self.frame);
        builder.fall_to(self.next_vector);
        if let Some(Yields { next_turn, .. }) = self.passes.yields {
            let own = turn_of(builder, builder.load(builder.context().int(32), self.frame));
            builder.store(builder.apply("llvm.smin", &[builder.read(next_turn), own]), next_turn);
        }
        self.split.into_inner()
    }

    fn next_number(&self) -> u32 {
        self.split.borrow().suspensions.len() as u32 + 1
    }

    fn suspend(&self, state: i64) {
        let builder = self.passes.runtime.builder;
        let (before, after) = (builder.block(), builder.new_block("resume"));
        builder.fall_to(after);
        self.split.borrow_mut().suspensions.push(Suspension { state, before: before.track(), after: after.track() });
    }
}
