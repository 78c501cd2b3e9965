//! Writes one version of a kernel's body, with each loop as often as its plan says.

use super::active::Vector;
use super::branches::Branches;
use super::code_copy::{CodeCopy, HoistedAccesses, Iteration};
use super::control::Body;
use super::range_checks::RangeChecks;
use super::runtime::Runtime;
use super::simd::Simd;
use super::values::Values;
use super::vector_loop::emit_vector_loop;

use crate::compiler::ir::{self, Function, Loop};
use crate::compiler::llvm::{Block, Builder, Value};
use crate::compiler::plan::{Fallback, LoopPlan, Repetition, Version, VersionedLoop};

/// Runs a vector from the kernel's start, and goes on after its last lane is done.
pub fn emit_version(function: &Function, version: &Version, runtime: &Runtime, vector: &Vector, copy: CodeCopy) {
    let (builder, simd) = (runtime.builder, Simd::new(runtime.builder, &version.lanes, runtime.target));
    vector.private.clear(simd, vector.frame);
    runtime.poll_stop_flag();

    let values = Values::new(function, &version.lanes, simd);
    let done = builder.new_block("vector.done");
    let mut writer = Writer { builder, body: Body::new(runtime, vector, version, values, done), done };
    let mut block = ir::Block::ENTRY;
    while block < function.past_last_block() {
        let Some((of, plan)) = function.loop_at(block).zip(version.loops.get(&block)) else {
            writer.body.emit_block(block, copy);
            block = block.following();
            continue;
        };
        builder.at_end(writer.body.start(block));
        match plan {
            LoopPlan::Unrolled(iterations) => writer.unroll(of, *iterations, copy, &HoistedAccesses::new()),
            LoopPlan::Versioned(plan) => writer.version_loop(of, plan, copy),
        }
        block = of.end.following();
    }
    builder.at_end(done);
}

/// Each of its methods writes a loop from where the builder stands.
struct Writer<'a> {
    builder: &'a Builder<'a>,
    body: Body<'a>,
    done: Block,
}

impl Writer<'_> {
    fn version_loop(&mut self, of: Loop, plan: &VersionedLoop, copy: CodeCopy) {
        let builder = self.builder;
        let checked_copy = (plan.fallback == Fallback::CheckedCopy).then(|| builder.new_block("checked"));
        let fallback = checked_copy.or(copy.bailout).expect("a fallback");
        let checks = RangeChecks::emit(self.body.before_loop(), plan, fallback);

        let fast = CodeCopy { accesses: &plan.accesses, checked_copy, ..copy };
        match &plan.repetition {
            Repetition::Unrolled(iterations) => self.unroll(of, *iterations, fast, &checks.hoisted),
            Repetition::Rolled => self.roll(of, builder.i64(0), fast, &checks.hoisted),
            Repetition::Vectorized(vector_loop) => {
                let finished = emit_vector_loop(&self.body, of, vector_loop, fast, &checks);
                self.roll(of, finished, fast, &checks.hoisted);
            }
        }
        if let Some(header) = checked_copy {
            builder.at_end(header);
            self.body.emit_loop(of, copy, header);
        }
    }

    /// A fast copy that starts at iteration `first`. Each step gets an induction variable, since LLVM's own strength
    /// reduction is switched off.
    fn roll(&mut self, of: Loop, first: Value, copy: CodeCopy, hoisted: &HoistedAccesses) {
        let builder = self.builder;
        let (before, [repeat, header]) = (builder.block(), ["repeat", "fast"].map(|name| builder.new_block(name)));
        let initial = Iteration::new(builder, hoisted, first);
        builder.fall_to(header);
        let induction = |start: Value| builder.phi(start.ty(), &[(start, before)]);
        let distances = initial.distances.iter().map(|&(step, start)| (step, induction(start))).collect();
        let iteration = Iteration { hoisted, number: induction(first), distances };
        let latch = self.body.emit_loop(of, CodeCopy { iteration: Some(&iteration), ..copy }, repeat);

        // Behind the exit test, the sums would cost each iteration a second branch.
        builder.before(latch.terminator());
        for (step, variable) in iteration.distances.into_iter().chain([(builder.i64(1), iteration.number)]) {
            variable.add_incoming(builder.add(variable, step), repeat);
        }
        builder.at_end(repeat).jump(header);
    }

    fn unroll(&mut self, of: Loop, iterations: i64, copy: CodeCopy, hoisted: &HoistedAccesses) {
        let builder = self.builder;
        for number in 0..iterations {
            let (iteration, next) =
                (Iteration::new(builder, hoisted, builder.i64(number)), builder.new_block("unrolled"));
            self.body.emit_loop(of, CodeCopy { iteration: Some(&iteration), ..copy }, next);
            builder.at_end(next);
        }
        // Each iteration keeps its exit test, and the last one's never goes on.
        builder.jump(self.done);
    }
}
