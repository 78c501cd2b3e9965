//! The tests before a versioned loop, which stand in for the checks of its affine accesses.
//!
//! Safety rests on two things alone. The exit's own test is shown to fail at the last iteration, however that was
//! estimated, and the fast copy computes each offset from the very start and step that were checked.

use super::active::Active;
use super::arithmetic::compare;
use super::branches::Branches;
use super::code_copy::{Hoisted, HoistedAccesses, StartAndStep};
use super::memory::{Bounds, elements_below, offset_limit};
use crate::compiler::analysis::recurrence::{CountedExit, Expression, Recurrence};
use crate::compiler::ir::{self, Relation, Sign};
use crate::compiler::llvm::{Block, Value};
use crate::compiler::plan::{RangeCheck, VersionedLoop};

/// Iterations and steps stay below this, so that their product can't wrap.
const LIMIT: i64 = 1 << 31;

/// What is known once the checks have passed.
pub struct RangeChecks {
    pub hoisted: HoistedAccesses,
    /// The number of the last iteration that can run, counted from 0.
    pub last: Value,
    /// Whether no earlier iteration leaves by the counted exit, if its counter approaches its limit.
    pub repeats_until_last: Value,
}

impl RangeChecks {
    /// Goes on if the accesses are in bounds in every iteration, and else to `fallback`.
    pub fn emit(active: Active, plan: &VersionedLoop, fallback: Block) -> RangeChecks {
        let builder = active.builder;
        let mut evaluator = Evaluator::new(active);
        let (last, repeats_until_last) = evaluator.last_iteration(&plan.exit);
        let min_repeats = i64::from(plan.min_repeats);
        builder.likely(
            builder.ult(builder.sub(last, builder.i64(min_repeats)), builder.i64(LIMIT - min_repeats)),
            fallback,
        );

        let mut hoisted = HoistedAccesses::new();
        for RangeCheck { offset, accesses } in &plan.range_checks {
            let bounds = |&(access, _): &(ir::Value, u64)| Bounds::of(active, access, &plan.accesses[&access]);
            let limits = accesses.iter().map(|it| offset_limit(builder, bounds(it).size, it.1));
            let limit = limits.reduce(|least, limit| builder.apply("llvm.umin", &[least, limit])).expect("an access");
            let offset = evaluator.confine(offset, limit, last);
            for object in accesses.iter().filter_map(|&(access, _)| active.marked_object(access)) {
                for end in [offset.start, offset.at(builder, last)] {
                    active.vector.private.raise_mark(builder, object, end);
                }
            }
            for access in accesses {
                let first = builder.offset(bounds(access).start, offset.start);
                hoisted.insert(access.0, Hoisted { offset, first, last_iteration: Some(last) });
            }
        }
        builder.likely(evaluator.all_conditions(last), fallback);
        RangeChecks { hoisted, last, repeats_until_last }
    }
}

/// Computes recurrences before their loop, and collects the conditions under which the results are right.
pub struct Evaluator<'a> {
    active: Active<'a>,
    conditions: Vec<Value>,
    /// The extensions whose operands must not wrap, each with its stride.
    extensions: Vec<(StartAndStep, i64, Sign)>,
}

impl<'a> Evaluator<'a> {
    pub fn new(active: Active<'a>) -> Evaluator<'a> {
        Evaluator { active, conditions: Vec::new(), extensions: Vec::new() }
    }

    pub fn evaluate(&mut self, recurrence: &Recurrence) -> StartAndStep {
        let builder = self.active.builder;
        let times = |it: StartAndStep, factor| (builder.mul(it.start, factor), builder.mul(it.step, factor));
        let (start, step) = match &recurrence.expression {
            Expression::Invariant(value) => {
                let start = self.active.values.scalar(*value);
                (start, start.ty().zero())
            }
            Expression::Induction(start, step) => (self.evaluate(start).start, self.evaluate(step).start),
            Expression::Sum(left, right) => {
                let (left, right) = (self.evaluate(left), self.evaluate(right));
                (builder.add(left.start, right.start), builder.add(left.step, right.step))
            }
            Expression::Scaled(operand, factor) => {
                let operand = self.evaluate(operand);
                times(operand, operand.start.ty().int(*factor))
            }
            Expression::Product(operand, factor) => times(self.evaluate(operand), self.evaluate(factor).start),
            Expression::Truncated(operand) => {
                let operand = self.evaluate(operand);
                (builder.resize(operand.start, 32, false), builder.resize(operand.step, 32, false))
            }
            Expression::Extended(operand, sign) => {
                let extended = self.extend(operand, *sign);
                if !operand.is_same_everywhere() {
                    self.extensions.push((extended, operand.stride, *sign));
                }
                (extended.start, extended.step)
            }
        };
        StartAndStep { start, step: recurrence.step.map_or(step, |step| start.ty().int(step)) }
    }

    /// Right only for as long as the operand does not wrap.
    fn extend(&mut self, operand: &Recurrence, sign: Sign) -> StartAndStep {
        let (builder, StartAndStep { start, step }) = (self.active.builder, self.evaluate(operand));
        StartAndStep { start: builder.resize(start, 64, sign == Sign::Signed), step: builder.resize(step, 64, true) }
    }

    /// Returns the two of [`RangeChecks`].
    fn last_iteration(&mut self, exit: &CountedExit) -> (Value, Value) {
        let builder = self.active.builder;
        let (counter, limit) = (self.evaluate(&exit.counter), self.evaluate(&exit.limit).start);
        let (ty, step) = (limit.ty(), exit.step.abs());
        let distance =
            if exit.step > 0 { builder.sub(limit, counter.start) } else { builder.sub(counter.start, limit) };
        let includes_limit = matches!(exit.relation, Relation::AtMost(_) | Relation::AtLeast(_));
        let rounded_up = builder.add(distance, ty.int(step - 1 + i64::from(includes_limit)));
        let last = builder.resize(builder.udiv(rounded_up, ty.int(step)), 64, false);
        self.conditions.push(builder.not(compare(builder, exit.relation, counter.at(builder, last), limit)));
        (last, compare(builder, exit.relation, counter.start, limit))
    }

    /// Requires the offset of the lowest lane to stay below `limit`, and returns it.
    fn confine(&mut self, offset: &Recurrence, limit: Value, last: Value) -> StartAndStep {
        let Active { builder, simd, .. } = self.active;
        // Counting in elements makes one test serve for the object's end and for the end of the index's type.
        let (first_lane, stride, scale, limit) = match offset.as_scaled_index() {
            Some((index, sign, scale)) => {
                let end_of_type = builder.i64(LIMIT - simd.span(index.stride).abs());
                let limit = builder.apply("llvm.umin", &[elements_below(builder, limit, scale), end_of_type]);
                (self.extend(index, sign), index.stride, scale, limit)
            }
            None => (self.evaluate(offset), offset.stride, 1, limit),
        };
        let lowest =
            StartAndStep { start: builder.add(first_lane.start, builder.i64(simd.span(stride).min(0))), ..first_lane };
        self.conditions.extend([
            builder.ult(builder.add(lowest.step, builder.i64(LIMIT)), builder.i64(2 * LIMIT)),
            builder.ult(lowest.start, limit),
            builder.ult(lowest.at(builder, last), limit),
        ]);
        StartAndStep {
            start: builder.mul(lowest.start, builder.i64(scale)),
            step: builder.mul(lowest.step, builder.i64(scale)),
        }
    }

    fn all_conditions(mut self, last: Value) -> Value {
        let Active { builder, simd, .. } = self.active;
        for (extended, stride, sign) in self.extensions {
            let span = simd.span(stride);
            let least = if sign == Sign::Signed { i64::from(i32::MIN) } else { 0 } - span.min(0);
            let fits = |value| builder.ult(builder.sub(value, builder.i64(least)), builder.i64((1 << 32) - span.abs()));
            self.conditions.extend((span != 0).then(|| fits(extended.start)));
            self.conditions.push(fits(extended.at(builder, last)));
        }
        self.conditions.into_iter().fold(builder.bool(true), |all, next| builder.and(all, next))
    }
}
