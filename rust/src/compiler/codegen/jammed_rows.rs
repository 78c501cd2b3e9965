//! The loop over rows of a kernel that is [jammed](Jam).

use super::active::{Ids, JammedRows};
use super::branches::Branches;
use super::item_loops::{ItemLoops, Place};
use super::simd::Simd;
use super::statements::evaluate;
use super::values::Values;
use crate::compiler::llvm::Value;
use crate::compiler::plan::Jam;

impl ItemLoops<'_> {
    /// Runs one vector in each of these rows.
    pub(super) fn run_jammed(self, jam: &Jam, (from, to): (Value, Value), place: impl Fn(Value) -> Place) {
        let builder = self.runtime.builder;
        let (row, head) = (builder.variable(from.ty()), builder.new_block("rows"));
        builder.store(from, row);
        builder.fall_to(head);
        let first = builder.read(row);
        let later = |rows: u64| builder.add(first, builder.i64(rows as i64));
        let outcomes = |row: u64| self.comparisons(jam, place(later(row)).ids);
        let (of_first, all_exist) = (outcomes(0), builder.ule(later(jam.rows), to));
        let pairs = (1..jam.rows).flat_map(|row| outcomes(row).into_iter().zip(&of_first));
        let together = pairs.fold(all_exist, |all, (own, &first)| builder.and(all, builder.eq(own, first)));

        let mut place = place(first);
        let dimension = self.plan.geometry.dimensions()[1];
        place.ids.jammed = Some(JammedRows { dimension, first, step: builder.resize(together, 64, false) });
        self.run_to_end(place);
        builder.store(builder.select(together, later(jam.rows), later(1)), row);
        builder.branch_if(builder.ule(to, builder.read(row)), head);
    }

    /// How they come out for a work-item.
    fn comparisons(self, jam: &Jam, ids: Ids) -> Vec<Value> {
        let (runtime, lanes) = (self.runtime, &self.plan.general.lanes);
        let mut values = Values::new(self.function, lanes, Simd::new(runtime.builder, lanes, runtime.target));
        for &value in &jam.tested {
            values.define(value, evaluate(runtime, ids, &values, value));
        }
        jam.comparisons.iter().map(|&it| values.scalar(it)).collect()
    }
}
