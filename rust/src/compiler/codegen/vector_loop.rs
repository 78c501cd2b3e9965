//! Runs a loop of a kernel on one lane with its iterations in the lanes.

use super::active::Active;
use super::arithmetic::binary;
use super::branches::Branches;
use super::code_copy::{CodeCopy, StartAndStep};
use super::control::Body;
use super::memory::access_iterations;
use super::range_checks::{Evaluator, RangeChecks};
use super::simd::Simd;
use super::statements::emit_statement;
use crate::compiler::ir::{self, BinaryOp, Loop};
use crate::compiler::llvm::Value;
use crate::compiler::plan::{LanePlan, VectorLoop};

/// Runs whole vectors of the iterations before the last, and returns how many those were. The header's phis are left
/// as that many iterations would leave them.
pub fn emit_vector_loop(body: &Body, of: Loop, plan: &VectorLoop, copy: CodeCopy, checks: &RangeChecks) -> Value {
    let builder = body.before_loop().builder;
    // A header's phi is its start plus its steps at its own width, so no condition is needed for that.
    let mut evaluator = Evaluator::new(body.before_loop());
    let inductions = plan.inductions.iter().map(|(phi, recurrence)| (*phi, evaluator.evaluate(recurrence))).collect();
    let writer = Writer { body, block: of.header, plan, copy, checks, inductions };

    let independent = plan.overlap_tests.iter().map(|&pair| writer.are_independent(pair));
    let is_legal = independent.fold(checks.repeats_until_last, |all, next| builder.and(all, next));
    let available = builder.select(is_legal, checks.last, builder.i64(0));
    let mut finished = builder.i64(0);
    for lanes in &plan.lanes {
        let (end, next) =
            (builder.and(available, builder.i64(-(lanes.count as i64))), builder.new_block("vectors.done"));
        builder.branch_if(builder.ult(finished, end), next);
        writer.run_vectors(lanes, finished, end);
        builder.fall_to(next);
        finished = end;
    }
    for &(phi, induction) in &writer.inductions {
        builder.store(induction.at(builder, finished), body.phi_variable(phi));
    }
    finished
}

struct Writer<'a> {
    body: &'a Body<'a>,
    block: ir::Block,
    plan: &'a VectorLoop,
    copy: CodeCopy<'a>,
    checks: &'a RangeChecks,
    inductions: Vec<(ir::Value, StartAndStep)>,
}

impl Writer<'_> {
    /// Whether no iteration of a vector touches, in one access, what another does in the other.
    fn are_independent(&self, pair: [ir::Value; 2]) -> Value {
        let Active { builder, values, .. } = self.body.before_loop();
        let firsts = pair.map(|access| builder.address_of(self.checks.hoisted[&access].first));
        let steps = pair.map(|access| self.plan.step_of(access).expect("an access"));
        if steps[0] == steps[1] {
            let (distance, span) =
                (builder.sub(firsts[0], firsts[1]), self.plan.lanes[0].count as i64 * steps[0].abs());
            let is_far = builder.ule(builder.i64(2 * span - 1), builder.add(distance, builder.i64(span - 1)));
            return builder.or(is_far, builder.eq(distance, builder.i64(0)));
        }
        let [one, other] = [0, 1].map(|index| {
            let bytes = values.function.access(pair[index]).expect("an access").bytes();
            let at_last = |step: i64| builder.add(firsts[index], builder.mul(self.checks.last, builder.i64(step)));
            (at_last(steps[index].min(0)), builder.add(at_last(steps[index].max(0)), builder.i64(bytes as i64)))
        });
        builder.or(builder.ule(one.1, other.0), builder.ule(other.1, one.0))
    }

    /// For the iterations `from..to`.
    fn run_vectors(&self, lanes: &LanePlan, from: Value, to: Value) {
        let Active { builder, runtime, vector, values: scalars, .. } = self.body.before_loop();
        let simd = Simd::new(builder, lanes, runtime.target);
        let mut values = scalars.across(lanes, simd);
        let partial_results = self.plan.reductions.iter().map(|reduction| {
            let so_far = builder.read(self.body.phi_variable(reduction.phi));
            let variable = builder.variable(so_far.ty().vector(simd.lanes));
            let is_idempotent = !matches!(reduction.op, BinaryOp::Add | BinaryOp::Xor);
            let first =
                if is_idempotent { simd.splat(so_far) } else { builder.assemble(variable.allocated_type(), [so_far]) };
            builder.store(first, variable);
            (reduction, variable)
        });
        let partial_results: Vec<_> = partial_results.collect();

        builder.counted_loop(from, to, builder.i64(simd.lanes as i64), |iteration| {
            for &(phi, induction) in &self.inductions {
                let steps = builder.mul(simd.counting(induction.step.ty().zero(), 1), simd.splat(induction.step));
                values.define(phi, builder.add(simd.splat(induction.at(builder, iteration)), steps));
            }
            partial_results
                .iter()
                .for_each(|&(reduction, variable)| values.define(reduction.phi, builder.read(variable)));
            for &statement in scalars.function.statements(self.block) {
                let Some(step) = self.plan.step_of(statement) else {
                    emit_statement(runtime, vector, &mut values, simd.full_mask(), self.copy, statement);
                    continue;
                };
                let first = self.checks.hoisted[&statement].first;
                let read = access_iterations(
                    &values,
                    statement,
                    builder.offset(first, builder.mul(iteration, builder.i64(step))),
                    step,
                );
                values.define_components(statement, read);
            }
            for &(reduction, variable) in &partial_results {
                builder.store(values.vector(reduction.update), variable);
            }
            runtime.poll_stop_flag();
        });

        for (reduction, variable) in partial_results {
            let result = simd.reduce(builder.read(variable), |low, high| binary(builder, reduction.op, low, high));
            builder.store(result, self.body.phi_variable(reduction.phi));
        }
    }
}
