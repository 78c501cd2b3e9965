//! The tests before a *stretch*: as many vectors of a row as the guards and checks that are known ahead hold for.
//!
//! This is index-set splitting on the loop over work-items. Each test is about a number that moves by a constant from
//! lane to lane, so its first lane tells how many lanes pass. Safety rests on one thing alone: each access in the
//! stretch computes its place from the very start and stride that were checked.

use super::active::{Active, Vector};
use super::arithmetic::{binary, compare};
use super::branches::Branches;
use super::code_copy::{Hoisted, HoistedAccesses, StartAndStep};
use super::memory::{AccessContext, Bounds, offset_limit};
use super::runtime::Runtime;
use super::simd::Simd;
use super::statements::evaluate;
use super::values::Values;
use crate::abi::IndexType;
use crate::compiler::analysis::guard::Predicate;
use crate::compiler::ir::{self, BinaryOp, Function, Op, Relation, Sign};
use crate::compiler::llvm::{Block, Builder, Value};
use crate::compiler::plan::{AccessPlan, Check, GuardPlan, Route, Version};
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// What is known once the tests have passed.
pub struct Stretch {
    /// The work-items of its vectors, of which there is at least one.
    pub items: Value,
    pub hoisted: HoistedAccesses,
    /// The values that are known ahead and uniform, which are the same in all its vectors.
    pub uniform: FxHashMap<ir::Value, Value>,
}

impl Stretch {
    /// For up to `max_items` from the start of `vector` on. Goes to `bailout` if not even that vector passes.
    pub fn test(
        function: &Function,
        (version, known): (&Version, &FxHashSet<ir::Value>),
        runtime: &Runtime,
        vector: &Vector,
        max_items: Value,
        bailout: Block,
    ) -> Stretch {
        let builder = runtime.builder;
        let mut values = Values::new(function, &version.lanes, Simd::new(builder, &version.lanes, runtime.target));
        let mut stretch = Stretch { items: max_items, hoisted: HoistedAccesses::new(), uniform: FxHashMap::default() };
        let mut may_run = SecondaryMap::with_default(builder.bool(false));
        may_run[ir::Block::ENTRY] = builder.bool(true);
        for block in function.blocks() {
            let mut passing = PassingLanes { builder, count: max_items };
            for &statement in function.statements(block) {
                let active = Active::new(runtime, vector, &values, vector.occupied);
                if let Some(plan) = version.accesses.get(&statement).filter(|it| it.check == Check::Hoisted) {
                    stretch.hoisted.insert(statement, passing.check(active, statement, plan));
                } else if known.contains(&statement) {
                    if let Some(plan) = version.guards.get(&statement) {
                        passing.guard(&values, plan);
                    }
                    let result = passing.evaluate(active, statement);
                    stretch.uniform.extend(values.is_uniform(statement).then_some((statement, result)));
                    values.define(statement, result);
                }
            }
            if passing.count != max_items {
                let count = builder.select(may_run[block], passing.count, max_items);
                stretch.items = builder.apply("llvm.umin", &[stretch.items, count]);
            }
            let condition = function.condition(block).and_then(|it| stretch.uniform.get(&it).copied());
            let edges = condition.map_or([builder.bool(true); 2], |it| [it, builder.not(it)]);
            for (&next, is_taken) in function.successors(block).iter().zip(edges) {
                may_run[next] = builder.or(may_run[next], builder.and(may_run[block], is_taken));
            }
        }
        stretch.items = builder.and(stretch.items, builder.i64(-(version.lanes.count as i64)));
        builder.likely(builder.ne(stretch.items, builder.i64(0)), bailout);
        stretch
    }
}

/// How many lanes, from the first on, pass all tests so far.
struct PassingLanes<'a> {
    builder: &'a Builder<'a>,
    count: Value,
}

impl PassingLanes<'_> {
    fn require(&mut self, condition: Value) {
        self.count = self.builder.select(condition, self.count, self.builder.i64(0));
    }

    /// A number may move by up to `room`, which has no sign, from what it is in the first lane.
    fn allow(&mut self, room: Value, stride: i64) {
        let builder = self.builder;
        let further = builder.udiv(builder.resize(room, 64, false), builder.i64(stride.abs()));
        self.count =
            builder.apply("llvm.umin", &[self.count, builder.apply("llvm.uadd.sat", &[further, builder.i64(1)])]);
    }

    /// Of a number that lies between the two ends in the first lane.
    fn keep_between(&mut self, [least, first, highest]: [Value; 3], stride: i64) {
        self.allow(if stride > 0 { self.builder.sub(highest, first) } else { self.builder.sub(first, least) }, stride);
    }

    fn keep_from_wrapping(&mut self, first: Value, stride: i64, sign: Sign) {
        let [least, highest] = ends_of_type(first, sign);
        self.keep_between([least, first, highest], stride);
    }

    /// The same where it is positive, which is then required. Its block may not run, and so it may be anything.
    fn safe_divisor(&mut self, divisor: Value, sign: Sign) -> Value {
        let is_positive = compare(self.builder, Relation::Greater(sign), divisor, divisor.ty().zero());
        self.require(is_positive);
        self.builder.select(is_positive, divisor, divisor.ty().int(1))
    }

    /// In the first lane.
    fn evaluate(&mut self, active: Active, statement: ir::Value) -> Value {
        let values = active.values;
        match *values.function.op(statement) {
            Op::Binary(op, dividend, divisor) if op.is_division() => {
                binary(self.builder, op, values.scalar(dividend), self.safe_divisor(values.scalar(divisor), op.sign()))
            }
            _ => evaluate(active.runtime, active.vector.ids, values, statement),
        }
    }

    fn guard(&mut self, values: &Values, GuardPlan { guard, may_wrap, .. }: &GuardPlan) {
        let (builder, stride, sign) = (self.builder, guard.stride, guard.sign.unwrap_or(Sign::Unsigned));
        may_wrap.iter().for_each(|&operand| self.keep_from_wrapping(values.scalar(operand), stride, sign));
        let first = values.scalar(guard.operand);
        let (ty, [least, highest]) = (first.ty(), ends_of_type(first, sign));
        let at_most = |left, right| compare(builder, Relation::AtMost(sign), left, right);
        let (holds, range) = match guard.predicate {
            Predicate::Parallel(_) => return,
            Predicate::Selected(condition, wanted) => {
                return self.require(builder.eq(values.scalar(condition), builder.bool(wanted)));
            }
            Predicate::Misses(other) => {
                let other = values.scalar(other);
                (builder.ne(first, other), [builder.add(other, ty.int(1)), first, builder.sub(other, ty.int(1))])
            }
            Predicate::AtMost(limit) => (at_most(first, values.scalar(limit)), [least, first, values.scalar(limit)]),
            Predicate::AtLeast(limit) => (at_most(values.scalar(limit), first), [values.scalar(limit), first, highest]),
            Predicate::SameQuotient(divisor) => {
                let divisor = self.safe_divisor(values.scalar(divisor), sign);
                let op = if sign == Sign::Signed { BinaryOp::SRem } else { BinaryOp::URem };
                (
                    at_most(ty.zero(), first),
                    [ty.zero(), binary(builder, op, first, divisor), builder.sub(divisor, ty.int(1))],
                )
            }
            Predicate::SameHighBits(low_bits) => {
                let mask = ty.int(i64::MAX >> (63 - low_bits));
                (builder.bool(true), [ty.zero(), builder.and(first, mask), mask])
            }
        };
        self.require(holds);
        self.keep_between(range, stride);
    }

    fn check(&mut self, active: Active, value: ir::Value, plan: &AccessPlan) -> Hoisted {
        let Active { builder, simd, values, .. } = active;
        let (access, bounds) = (values.function.access(value).expect("an access"), Bounds::of(active, value, plan));
        let mut first = AccessContext { active, access, plan, packed: None }.common_offset();
        let (mut stride, mut bytes) = (0, access.bytes());
        if let (Route::Run(run), Some(index)) = (&plan.route, plan.address.index) {
            let (number, is_signed) = (values.scalar(index.value), index.ty == IndexType::Signed32);
            if index.ty != IndexType::Wide {
                let sign = if is_signed { Sign::Signed } else { Sign::Unsigned };
                self.keep_from_wrapping(number, index.stride.expect("a stride"), sign);
            }
            first = builder.add(first, builder.mul(builder.resize(number, 64, is_signed), builder.i64(index.scale)));
            // A vector may read past its highest lane, and then so may each.
            (stride, bytes) = (run.stride, run.checked_bytes - simd.span(run.stride).unsigned_abs());
        }
        let limit = offset_limit(builder, bounds.size, bytes);
        self.require(builder.ult(first, limit));
        if stride != 0 {
            self.keep_between([builder.i64(0), first, builder.sub(limit, builder.i64(1))], stride);
        }
        let start = builder.add(first, builder.i64(simd.span(stride).min(0)));
        Hoisted {
            offset: StartAndStep { start, step: builder.i64(stride) },
            first: builder.offset(bounds.start, start),
            last_iteration: None,
        }
    }
}

/// The least and the highest integer that has the type of `like`.
fn ends_of_type(like: Value, sign: Sign) -> [Value; 2] {
    let (ty, highest_signed) = (like.ty(), i64::MAX >> (64 - like.ty().bits()));
    if sign == Sign::Signed { [!highest_signed, highest_signed] } else { [0, -1] }.map(|end| ty.int(end))
}
