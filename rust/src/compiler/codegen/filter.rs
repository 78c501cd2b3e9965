//! The loop along a row of a kernel that has a [`Filter`].

use super::branches::Branches;
use super::code_copy::CodeCopy;
use super::item_loops::{ItemLoops, Place};
use super::simd::Simd;
use super::statements::emit_statement;
use super::values::Values;
use crate::compiler::llvm::Value;
use crate::compiler::plan::Filter;
use rustc_hash::FxHashMap;

impl ItemLoops<'_> {
    /// Runs those work-items of a part of a row that the filter selects, in order.
    pub(super) fn run_filtered(self, filter: &Filter, (from, to): (Value, Value), place: impl Fn(Value) -> Place) {
        let (builder, lanes) = (self.runtime.builder, self.runtime.builder.i64(filter.lanes.count as i64));
        builder.counted_loop(from, to, lanes, |first| {
            self.runtime.poll_stop_flag();
            let count = builder.apply("llvm.umin", &[builder.sub(to, first), lanes]);
            let present = builder.lshr(builder.i64(-1), builder.sub(builder.i64(64), count));
            let (selected, done) = (builder.and(present, self.select(filter, place(first))), builder.new_block(""));
            builder.branch_if(builder.ne(selected, builder.i64(0)), done);
            builder.for_each_bit(selected, |lane| self.run_to_end(place(builder.add(first, lane))));
            builder.fall_to(done);
        });
    }

    /// One bit for each lane that gets past the early returns, or for every lane if a check fails.
    fn select(self, filter: &Filter, place: Place) -> Value {
        let (runtime, builder) = (self.runtime, self.runtime.builder);
        let simd = Simd::new(builder, &filter.lanes, runtime.target);
        let ([unfiltered, done], all) = (["unfiltered", ""].map(|name| builder.new_block(name)), simd.full_mask());
        let (vector, mut values) = (self.vector(place, all), Values::new(self.function, &filter.lanes, simd));
        let general = CodeCopy::of(&self.plan.general, Some(unfiltered));
        let copy = CodeCopy { accesses: &filter.loads, guards: &FxHashMap::default(), ..general };
        for &statement in &filter.statements {
            emit_statement(runtime, &vector, &mut values, all, copy, statement);
        }
        let going_on = filter.conditions.iter().fold(all, |mask, &(condition, wanted)| {
            builder.and(mask, if wanted { values.vector(condition) } else { builder.not(values.vector(condition)) })
        });
        let selected = (simd.bits(going_on), builder.block());
        builder.jump(done);
        builder.at_end(unfiltered).fall_to(done);
        builder.phi(selected.0.ty(), &[selected, (builder.i64(-1), unfiltered)])
    }
}
