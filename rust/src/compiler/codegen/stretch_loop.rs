//! The loop along a row of a kernel that runs in [stretches](Stretch).

use super::branches::Branches;
use super::code_copy::{CodeCopy, Iteration};
use super::item_loops::{ItemLoops, Place};
use super::penalty::Penalty;
use super::simd::Simd;
use super::stretch::Stretch;
use super::version::emit_version;
use crate::compiler::ir;
use crate::compiler::llvm::Value;
use crate::compiler::plan::Speculative;
use rustc_hash::FxHashSet;

impl ItemLoops<'_> {
    /// Runs a part of a row. A vector that is in no stretch, or bails out of one, takes the general version.
    pub(super) fn run_in_stretches(
        self,
        Speculative { version, back_off, .. }: &Speculative,
        known: &FxHashSet<ir::Value>,
        (from, to): (Value, Value),
        place: impl Fn(Value) -> Place,
    ) {
        let (runtime, builder, lanes) = (self.runtime, self.runtime.builder, self.plan.lanes() as i64);
        let [head, bailout, general, next] = ["stretch", "bailout", "general", ""].map(|it| builder.new_block(it));
        let (column, full) =
            (builder.variable(from.ty()), Simd::new(builder, &version.lanes, runtime.target).full_mask());
        builder.store(from, column);
        builder.fall_to(head);
        let first = place(builder.read(column));
        builder.usually(self.is_full(first), general);
        let penalty = back_off.map(|back_off| Penalty::serve(runtime, back_off, general));

        let max_items = builder.sub(builder.apply("llvm.umin", &[to, first.row_length]), first.column);
        let stretch =
            Stretch::test(self.function, (version, known), runtime, &self.vector(first, full), max_items, bailout);
        builder.counted_loop(builder.i64(0), stretch.items, builder.i64(lanes), |items| {
            let place = place(builder.add(first.column, items));
            builder.store(place.column, column);
            let (iteration, uniform_in_stretch) =
                (Iteration::new(builder, &stretch.hoisted, items), Some(&stretch.uniform));
            let copy =
                CodeCopy { iteration: Some(&iteration), uniform_in_stretch, ..CodeCopy::of(version, Some(bailout)) };
            emit_version(self.function, version, runtime, &self.vector(place, full), copy);
        });
        builder.store(builder.add(first.column, stretch.items), column);
        penalty.inspect(|it| it.remit(builder.udiv(stretch.items, builder.i64(lanes))));
        builder.jump(next);

        builder.at_end(bailout);
        penalty.inspect(|it| it.add());
        builder.fall_to(general);
        let alone = place(builder.read(column));
        self.run_general_version(alone);
        builder.store(builder.add(alone.column, builder.i64(lanes)), column);
        builder.fall_to(next);
        builder.branch_if(builder.ule(to, builder.read(column)), head);
    }
}
