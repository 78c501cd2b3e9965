//! Checks, before a loop, the accesses that move through memory at a steady pace.
//!
//! Such a loop is written twice: without those checks, for when its first and last iteration are in bounds, and with
//! them. Safety rests on two things alone. The exit's own test is shown to fail at the last iteration, however that was
//! estimated, and the unchecked copy computes each offset from the very start and step that were checked.

use super::Emitter;
use crate::abi::{AccessKind, Geometry, Space};
use crate::compiler::legalize::{Access, Op};
use crate::compiler::llvm::{Block, IntPredicate, Opcode, Value};
use crate::compiler::vectorize::progression::{CountedExit, Loop, Progression, Term};
use crate::compiler::vectorize::shape::Shape;
use std::ops::Range;

/// The instructions of all the loops of a kernel that are written twice, which bounds the time to compile them.
pub(super) const MOST_COPIED_INSTRUCTIONS: usize = 300;
/// In a loop with more instructions than this for each such access, the checks hardly show.
const MOST_INSTRUCTIONS_PER_ACCESS: usize = 25;
/// Of one unrolled loop. Most are sums for addresses, which fold away.
const MOST_UNROLLED_INSTRUCTIONS: usize = 700;
/// A shorter loop runs its checks faster than it would hoist them.
const FEWEST_REPEATS: i64 = 3;
/// Repeats and steps stay below this, so that their product can't wrap.
const LIMIT: i64 = 1 << 31;

pub(super) struct Hoisting {
    pub exit: CountedExit,
    /// Each offset, with the accesses that have it.
    accesses: Vec<(Progression, Vec<Value>)>,
    pub instructions: usize,
}

impl Hoisting {
    /// `None` if the access keeps its check.
    pub fn offset_of(&self, call: Value) -> Option<&Progression> {
        self.accesses.iter().find(|(_, calls)| calls.contains(&call)).map(|(offset, _)| offset)
    }
}

/// A progression's emitted value in the first lane and iteration, and its emitted step.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub first: Value,
    pub step: Value,
}

/// What an access has in place of a check.
#[derive(Clone, Copy)]
pub(super) struct Hoisted {
    /// The offset of the lowest lane.
    pub lowest: Course,
    /// The pointer to that lane in the first iteration.
    pub first: Value,
    pub stride: i64,
}

/// The conditions under which the unchecked copy may run.
pub(super) struct Proof {
    /// The number of the last iteration, counted from 0.
    pub last: Value,
    /// Whether no earlier iteration leaves by the counted exit, if the counter approaches its limit.
    pub repeats_until_last: Value,
    conditions: Vec<Value>,
    /// Extensions whose operands must not wrap, each with its stride and whether it is signed.
    extended: Vec<(Course, i64, bool)>,
}

impl Emitter<'_, '_> {
    pub(super) fn plan_hoisting(&self, nodes: Range<usize>) -> Option<Hoisting> {
        let order = self.plan.order;
        let instructions: Vec<Value> = order.instructions(nodes.clone()).collect();
        if instructions.len() > self.copy_budget || !self.can_copy(&nodes) {
            return None;
        }
        let repeated = Loop { order, shapes: self.plan.shapes, nodes };
        let steady = |&call: &Value| {
            let access = Access::of(call).filter(|it| it.known_object().is_some() && self.has_bounds(it))?;
            let offset = repeated.progression(access.offset)?;
            let suits = match access.kind {
                AccessKind::Atomic(_) => false,
                _ if self.is_proved(&access) => false,
                _ if access.space == Space::Private => self.shape(access.offset) == Shape::Uniform,
                // Beside the shuffles of any other stride, a check is nothing.
                _ => is_plain(&access, offset.stride),
            };
            suits.then_some((call, offset))
        };
        let (exit, steady) = (repeated.counted_exit()?, instructions.iter().filter_map(steady).collect::<Vec<_>>());
        if self.cost(&instructions) > MOST_INSTRUCTIONS_PER_ACCESS * steady.len() {
            return None;
        }
        let offset_of = |call: Value| Access::of(call).map(|access| access.offset);
        let mut accesses: Vec<(Progression, Vec<Value>)> = Vec::new();
        for (call, offset) in steady {
            match accesses.iter_mut().find(|(_, calls)| offset_of(calls[0]) == offset_of(call)) {
                Some((_, calls)) => calls.push(call),
                None => accesses.push((offset, vec![call])),
            }
        }
        Some(Hoisting { exit, accesses, instructions: instructions.len() })
    }

    /// Whether a loop can be written several times. Its copies share variables, but no values.
    fn can_copy(&self, nodes: &Range<usize>) -> bool {
        let (order, flow) = (self.plan.order, self.plan.flow);
        order.is_innermost(nodes)
            && !order.instructions(nodes.clone()).any(Op::suspends)
            && !(nodes.end..order.nodes.len()).any(|later| nodes.contains(&flow.mask_owner(later)))
    }

    /// The iterations of a short loop over a group's tile, which is cheap to unroll since it has no checks left.
    pub(super) fn plan_unrolling(&self, nodes: &Range<usize>, hoisting: Option<&Hoisting>) -> Option<i64> {
        let order = self.plan.order;
        let [body, _end] = &order.nodes[nodes.clone()] else { return None };
        let block = body.block.filter(|_| matches!(self.plan.spec.geometry, Geometry::Groups { .. }))?;
        let iterations = block.phis().into_iter().find_map(constant_iterations)?;
        let is_unchecked = |(call, access): (Value, Access)| {
            self.has_bounds(&access) && self.is_proved(&access)
                || hoisting.is_some_and(|it| it.offset_of(call).is_some())
        };
        let is_short = iterations as usize * self.cost(&block.statements()) <= MOST_UNROLLED_INSTRUCTIONS;
        (is_short && self.can_copy(nodes) && order.accesses(nodes.clone()).all(is_unchecked)).then_some(iterations)
    }

    /// Instructions, where an access that needs shuffles or takes its lanes one by one counts for each lane.
    fn cost(&self, instructions: &[Value]) -> usize {
        let is_costly = |access: &Access| self.shape(access.offset).stride().is_none_or(|it| !is_plain(access, it));
        let costly = instructions.iter().filter_map(|&it| Access::of(it)).filter(is_costly).count();
        instructions.len() + costly * self.lanes as usize
    }

    /// Goes on if the accesses are in bounds in every iteration, and else to `checked`.
    pub(super) fn hoist_checks(&mut self, hoisting: &Hoisting, checked: Block, spares_short_loops: bool) -> Proof {
        let builder = self.builder;
        let mut proof = self.last_iteration(&hoisting.exit);
        // On one lane, lengths tend to vary by work-item, and a branch on them would be mispredicted.
        let fewest = if self.lanes == 1 || !spares_short_loops { 0 } else { FEWEST_REPEATS };
        self.expect(builder.ult(builder.sub(proof.last, builder.i64(fewest)), builder.i64(LIMIT - fewest)), checked);

        for (offset, calls) in &hoisting.accesses {
            let room = |&call: &Value| {
                let access = Access::of(call).expect("an access");
                self.room(self.bounds(&access).size, self.run_bytes(&access, offset.stride))
            };
            let room = calls.iter().map(room).reduce(|least, room| builder.apply("llvm.umin", &[least, room]));
            let lowest = self.confine(offset, room.expect("an access"), &mut proof);
            for &call in calls {
                let first = builder.offset(self.bounds(&Access::of(call).expect("an access")).start, lowest.first);
                self.hoisted.insert(call, Hoisted { lowest, first, stride: offset.stride });
            }
        }
        for (course, stride, is_signed) in std::mem::take(&mut proof.extended) {
            self.stay_within_32_bits(course, stride, is_signed, &mut proof);
        }
        self.expect(proof.conditions.drain(..).fold(builder.bool(true), |all, next| builder.and(all, next)), checked);
        proof
    }

    /// Starts the header of the unchecked copy, at iteration `first`. Returns the block that repeats it.
    ///
    /// Each step gets an induction variable, since LLVM's own strength reduction is switched off.
    pub(super) fn begin_unchecked_loop(&mut self, first: Value) -> Block {
        let builder = self.builder;
        self.begin_unchecked_iteration(first);
        let (before, [repeat, header]) = (builder.block(), ["repeat", "unchecked"].map(|it| builder.new_block(it)));
        self.fall_to(header);
        let induction = |step: Value, first: Value| {
            let variable = builder.at_end(header).phi(first.ty(), &[(first, before)]);
            variable.add_incoming(builder.at_end(repeat).add(variable, step), repeat);
            variable
        };
        self.iteration = Some(induction(builder.i64(1), first));
        self.moved.iter_mut().for_each(|(step, moved)| *moved = induction(*step, *moved));
        builder.at_end(repeat).jump(header);
        builder.at_end(header);
        repeat
    }

    pub(super) fn begin_unchecked_iteration(&mut self, iteration: Value) {
        self.iteration = Some(iteration).filter(|_| !self.hoisted.is_empty());
        self.moved.clear();
        let hoisted = self.plan.order.all_instructions().filter_map(|call| self.hoisted.get(&call));
        for step in hoisted.map(|hoisted| hoisted.lowest.step).filter(|step| !step.is_zero()) {
            if self.moved.iter().all(|&(known, _)| known != step) {
                self.moved.push((step, self.builder.mul(iteration, step)));
            }
        }
    }

    /// Requires the offset of the lowest lane to stay below `room`, and returns its course.
    fn confine(&self, offset: &Progression, room: Value, proof: &mut Proof) -> Course {
        let builder = self.builder;
        // Counting in elements makes one test serve for the object's end and for the end of the index's type.
        let (course, stride, scale, limit) = match offset.as_scaled_index() {
            Some((index, is_signed, scale)) => {
                let most = builder.i64(LIMIT - self.reach(index.stride).abs());
                let limit = builder.apply("llvm.umin", &[self.elements_within(room, scale), most]);
                (self.resized(self.course(index, proof), 64, is_signed), index.stride, scale, limit)
            }
            None => (self.course(offset, proof), offset.stride, 1, room),
        };
        let (first, step) = (builder.add(course.first, builder.i64(self.reach(stride).min(0))), course.step);
        let last = builder.add(first, builder.mul(proof.last, step));
        proof.conditions.extend([
            builder.ult(builder.add(step, builder.i64(LIMIT)), builder.i64(2 * LIMIT)),
            builder.ult(first, limit),
            builder.ult(last, limit),
        ]);
        Course { first: builder.mul(first, builder.i64(scale)), step: builder.mul(step, builder.i64(scale)) }
    }

    fn resized(&self, course: Course, bits: u32, is_signed: bool) -> Course {
        let builder = self.builder;
        Course { first: builder.resize(course.first, bits, is_signed), step: builder.resize(course.step, bits, true) }
    }

    fn last_iteration(&self, exit: &CountedExit) -> Proof {
        use IntPredicate::*;
        let builder = self.builder;
        let (last, repeats_until_last) = (builder.i64(0), builder.bool(false));
        let mut proof = Proof { last, repeats_until_last, conditions: Vec::new(), extended: Vec::new() };
        let (counter, limit) = (self.course(&exit.counter, &mut proof), self.course(&exit.limit, &mut proof));
        let first = counter.first;
        let (step, ty) = (exit.counter.step.expect("a constant step"), first.ty());
        let distance = if step > 0 { builder.sub(limit.first, first) } else { builder.sub(first, limit.first) };
        let includes_limit = matches!(exit.relation, LLVMIntSLE | LLVMIntULE | LLVMIntSGE | LLVMIntUGE);
        let rounded = builder.add(distance, ty.int(step.abs() - 1 + i64::from(includes_limit)));
        let last = builder.udiv(rounded, ty.int(step.abs()));

        proof.last = builder.resize(last, 64, false);
        let goes_on = builder.compare(exit.relation, builder.add(first, builder.mul(last, counter.step)), limit.first);
        proof.conditions.push(builder.not(goes_on));
        proof.repeats_until_last = builder.compare(exit.relation, first, limit.first);
        proof
    }

    pub(super) fn course(&self, progression: &Progression, proof: &mut Proof) -> Course {
        let builder = self.builder;
        let mut of = |operand| self.course(operand, proof);
        let (first, step) = match &progression.term {
            Term::Fixed(value) => (self.scalar(*value), value.ty().zero()),
            Term::Counter(first, added) => (of(first).first, of(added).first),
            Term::Sum(left, right) => {
                let (left, right) = (of(left), of(right));
                (builder.add(left.first, right.first), builder.add(left.step, right.step))
            }
            Term::Product(operand, factor) => {
                let (operand, factor) = (of(operand), of(factor).first);
                (builder.mul(operand.first, factor), builder.mul(operand.step, factor))
            }
            Term::Resized { operand, bits, is_signed } => {
                let resized = self.resized(of(operand), *bits, *is_signed);
                if *bits == 64 && !operand.is_still() {
                    proof.extended.push((resized, operand.stride, *is_signed));
                }
                (resized.first, resized.step)
            }
        };
        Course { first, step: progression.step.map_or(step, |step| first.ty().int(step)) }
    }

    fn stay_within_32_bits(&self, course: Course, stride: i64, is_signed: bool, proof: &mut Proof) {
        let (builder, reach) = (self.builder, self.reach(stride));
        let least = if is_signed { i64::from(i32::MIN) } else { 0 } - reach.min(0);
        let fits = |value| builder.ult(builder.sub(value, builder.i64(least)), builder.i64((1 << 32) - reach.abs()));
        proof.conditions.extend((reach != 0).then(|| fits(course.first)));
        proof.conditions.push(fits(builder.add(course.first, builder.mul(proof.last, course.step))));
    }

    /// From the first lane to the last.
    pub(super) fn reach(&self, stride: i64) -> i64 {
        stride * (self.lanes as i64 - 1)
    }
}

/// Whether lanes at this stride need one machine access for each vector, and no shuffle.
fn is_plain(access: &Access, stride: i64) -> bool {
    stride == 0 || (stride.unsigned_abs() == access.bytes() && access.components == 1)
}

/// Of a loop of one block that counts up by one, from a constant to a constant, and repeats.
fn constant_iterations(counter: Value) -> Option<i64> {
    let block = counter.block();
    let mut edges = counter.incoming();
    edges.sort_by_key(|&(_, from)| from == block);
    let [(start, _), (next, _)] = edges[..] else { return None };
    let test = block.terminator().condition().filter(|it| it.is_a(Opcode::LLVMICmp))?;
    let is_counting = next.is_a(Opcode::LLVMAdd)
        && (next.operand(0), next.operand(1).as_int()) == (counter, Some(1))
        && matches!(test.int_predicate(), IntPredicate::LLVMIntSLT | IntPredicate::LLVMIntULT)
        && block.successors()[0] == block;
    let extra = [next, counter].into_iter().position(|tested| tested == test.operand(0))? as i64;
    let [start, end] = [start, test.operand(1)].map(|it| it.as_int());
    let count = end?.checked_sub(start?)?.checked_add(extra)?;
    // As unsigned, a negative start lies past the end.
    let is_counting = is_counting && (start? >= 0 || end? < 0 || test.int_predicate() == IntPredicate::LLVMIntSLT);
    (is_counting && (2..=i32::MAX.into()).contains(&count)).then_some(count)
}
