//! Vectorizes a loop of a one-lane kernel across its iterations.
//!
//! LLVM's loop vectorizer is not used, since it works out by itself which addresses are consecutive. Here each wide
//! access covers just the offsets that [`super::hoist`] has checked for those iterations.

use super::hoist::{Course, Hoisted, Hoisting, Proof};
use super::{Emitter, Plan, lanes};
use crate::abi::{AccessKind, MAX_LANES};
use crate::compiler::error::CompileError;
use crate::compiler::legalize::{Access, Op};
use crate::compiler::llvm::{Block, Opcode, Value};
use crate::compiler::vectorize::loop_kinds::reduction_update;
use crate::compiler::vectorize::progression::{Loop, Progression};
use crate::compiler::vectorize::shape::Shapes;
use rustc_hash::FxHashMap;

/// Each store needs a test against each access that it may overlap.
const MOST_OVERLAP_TESTS: usize = 12;

/// A loop of one block, whose accesses stand still or go through consecutive elements.
pub(super) struct Widening {
    block: Block,
    counters: Vec<(Value, Progression)>,
    /// Each phi with its update.
    reductions: Vec<(Value, Value)>,
    accesses: FxHashMap<Value, Stream>,
    may_overlap: Vec<[Value; 2]>,
    /// The iterations that run at once, and then in a second loop for the rest.
    widths: [u64; 2],
}

struct Stream {
    access: Access,
    step: i64,
}

impl Emitter<'_, '_> {
    pub(super) fn plan_widening(&self, repeated: &Loop, hoisting: &Hoisting) -> Option<Widening> {
        let [body, _end] = &repeated.order.nodes[repeated.nodes.clone()] else { return None };
        let block = body.block.filter(|_| self.lanes == 1 && hoisting.exit.approaches_limit())?;
        let (mut counters, mut reductions) = (Vec::new(), Vec::new());
        for phi in block.phis() {
            match repeated.progression(phi) {
                Some(progression) => counters.push((phi, progression)),
                None => reductions.push((phi, reduction_update(phi)?)),
            }
        }

        let mut streams = Vec::new();
        for call in block.instructions().into_iter().filter(|&it| Op::of(it).is_some() || it.is_a(Opcode::LLVMFence)) {
            let (access, step) = (Access::of(call)?, hoisting.offset_of(call)?.step?);
            let is_consecutive = access.components == 1 && step.unsigned_abs() == access.bytes();
            match access.kind {
                AccessKind::Load if step == 0 => {}
                AccessKind::Load | AccessKind::Store if is_consecutive => {}
                _ => return None,
            }
            streams.push((call, Stream { access, step }));
        }
        let mut may_overlap = Vec::new();
        for (index, (call, Stream { access, .. })) in streams.iter().enumerate() {
            let conflicting = streams[..index].iter().filter(|(_, earlier)| {
                (access.kind.writes() || earlier.access.kind.writes())
                    && !access.is_apart_from(&earlier.access, self.plan.spec.distinct_buffers)
            });
            may_overlap.extend(conflicting.map(|(earlier, _)| [*earlier, *call]));
        }
        let widest = streams.iter().map(|(_, stream)| stream.step.unsigned_abs()).max().filter(|&it| it > 0)?;
        let wide = (8 * self.plan.cpu.native_lanes() / widest).min(MAX_LANES);
        let (accesses, widths) = (streams.into_iter().collect(), [wide, (wide / 4).max(2)]);
        (may_overlap.len() <= MOST_OVERLAP_TESTS).then_some(Widening {
            block,
            counters,
            reductions,
            accesses,
            may_overlap,
            widths,
        })
    }

    /// Runs whole vectors of the iterations before the last, and returns how many those were. `phis` holds the
    /// variable of each phi, which is left as that many iterations would leave it.
    pub(super) fn run_widened(
        &mut self,
        widening: &Widening,
        proof: &mut Proof,
        phis: &FxHashMap<Value, Value>,
    ) -> Result<Value, CompileError> {
        let builder = self.builder;
        let counters: Vec<(Value, Course)> =
            widening.counters.iter().map(|(phi, progression)| (*phi, self.course(progression, proof))).collect();
        let apart = widening.may_overlap.iter().map(|&pair| self.are_independent(widening, pair, proof.last));
        let is_legal = apart.fold(proof.repeats_until_last, |all, next| builder.and(all, next));
        let available = builder.select(is_legal, proof.last, builder.i64(0));

        let shapes = Shapes::varying(widening.block.instructions());
        let mut done = builder.i64(0);
        for width in widening.widths {
            let (end, next) = (builder.and(available, builder.i64(-(width as i64))), builder.new_block("widened"));
            self.require(builder.ult(done, end), next);
            self.across_iterations(&shapes, width).run_vectors(widening, &counters, (done, end), phis)?;
            self.fall_to(next);
            done = end;
        }
        for (phi, course) in counters {
            let count = builder.resize(done, phi.ty().bits(), false);
            builder.store(builder.add(course.first, builder.mul(count, course.step)), phis[&phi]);
        }
        Ok(done)
    }

    /// Whether no iteration of a vector touches, in one access, what another does in the other.
    fn are_independent(&self, widening: &Widening, pair: [Value; 2], last: Value) -> Value {
        let builder = self.builder;
        let [one, other] = pair.map(|call| {
            let first = builder.cast(Opcode::LLVMPtrToInt, self.hoisted[&call].first, self.context.int(64));
            (first, &widening.accesses[&call])
        });
        if one.1.step == other.1.step {
            let (distance, span) = (builder.sub(one.0, other.0), widening.widths[0] as i64 * one.1.step.abs());
            let is_far = builder.ule(builder.i64(2 * span - 1), builder.add(distance, builder.i64(span - 1)));
            return builder.or(is_far, builder.eq(distance, builder.i64(0)));
        }
        let [one, other] = [one, other].map(|(first, Stream { access, step })| {
            let moved = |step: i64| builder.add(first, builder.mul(last, builder.i64(step)));
            (moved(*step.min(&0)), builder.add(moved(*step.max(&0)), builder.i64(access.bytes() as i64)))
        });
        builder.or(builder.ule(one.1, other.0), builder.ule(other.1, one.0))
    }

    /// An emitter whose lanes are iterations.
    fn across_iterations<'b>(&'b self, shapes: &'b Shapes, lanes: u64) -> Emitter<'b, 'b> {
        let plan = Plan { shapes, lanes, ..self.plan };
        let mask_type = lanes::mask_type(self.context, plan);
        Emitter {
            plan,
            lanes,
            mask_type,
            mask: mask_type.int(-1),
            values: self.values.clone(),
            hoisted: self.hoisted.clone(),
            frame_offsets: Vec::new(),
            streams: Default::default(),
            ids: Default::default(),
            components: Default::default(),
            moved: Vec::new(),
            sites: Vec::new(),
            suspensions: Vec::new(),
            ..*self
        }
    }

    fn run_vectors(
        &mut self,
        widening: &Widening,
        counters: &[(Value, Course)],
        (from, to): (Value, Value),
        phis: &FxHashMap<Value, Value>,
    ) -> Result<(), CompileError> {
        let builder = self.builder;
        let totals = widening.reductions.iter().map(|&(phi, update)| {
            let (so_far, totals) = (builder.read(phis[&phi]), builder.variable(phi.ty().vector(self.lanes)));
            let first = match update.opcode() {
                Some(Opcode::LLVMAdd | Opcode::LLVMXor) => builder.assemble(totals.allocated_type(), [so_far]),
                _ => self.splat(so_far),
            };
            builder.store(first, totals);
            (phi, update, totals)
        });
        let totals: Vec<(Value, Value, Value)> = totals.collect();

        builder.counted_loop(from, to, builder.i64(self.lanes as i64), |iteration| {
            for &(phi, course) in counters {
                let count = builder.resize(iteration, phi.ty().bits(), false);
                let steps = builder.mul(self.counting(phi.ty().zero(), 1), self.splat(course.step));
                let first = builder.add(course.first, builder.mul(count, course.step));
                self.define(phi, builder.add(self.splat(first), steps));
            }
            totals.iter().for_each(|&(phi, _, totals)| self.define(phi, builder.read(totals)));
            for instruction in widening.block.statements() {
                match widening.accesses.get(&instruction) {
                    Some(stream) => self.access_stream(instruction, stream, iteration),
                    None => self.run_instruction(instruction)?,
                }
            }
            totals.iter().for_each(|&(_, update, totals)| _ = builder.store(self.vector(update), totals));
            self.poll_for_stop();
            Ok::<(), CompileError>(())
        })?;

        for (phi, update, totals) in totals {
            let combine = |low: Value, high| builder.like(update, low.ty(), &[low, high]).expect("arithmetic");
            builder.store(builder.member(self.fold(builder.read(totals), 1, combine), 0), phis[&phi]);
        }
        Ok(())
    }

    fn access_stream(&mut self, call: Value, &Stream { ref access, step }: &Stream, iteration: Value) {
        let (builder, Hoisted { first, .. }) = (self.builder, self.hoisted[&call]);
        let lowest = builder.offset(first, builder.i64(self.reach(step).min(0)));
        let place = builder.offset(lowest, builder.mul(iteration, builder.i64(step)));
        let in_order = |vector| if step < 0 { builder.pick(vector, (0..self.lanes).rev()) } else { vector };
        let read = match access.values[..] {
            [value] => {
                builder.store(in_order(self.vector(value)), place);
                Vec::new()
            }
            _ if step == 0 => self.access_one(access, place, None),
            _ => vec![in_order(builder.load(access.component.vector(self.lanes), place))],
        };
        self.components.insert(call, read);
    }
}
