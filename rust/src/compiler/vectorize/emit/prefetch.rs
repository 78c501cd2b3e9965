//! Fetches ahead for `table[indices[k]]` on one lane. The CPU foresees the indices but not the table's elements, and
//! it can't run ahead by itself past a branch on an element, or an update of one.

use super::Emitter;
use crate::compiler::layout::Space;
use crate::compiler::llvm::Opcode;
use crate::compiler::middle::Access;
use crate::compiler::vectorize::linear::{Extension, Linear};

const ITERATIONS_AHEAD: i64 = 24;
/// A smaller table stays in a core's own caches.
const SMALLEST_TABLE_BYTES: i64 = 1 << 20;

impl Emitter<'_, '_> {
    /// Acts only in the unchecked copy of a loop. The index is read past the loop's end, where the next work-item's
    /// usually lie.
    pub(super) fn prefetch_indirect(&self, access: &Access) -> Option<()> {
        let (builder, iteration) = (self.builder, self.iteration?);
        let Linear { terms, constant } = Linear::of(access.offset);
        let &[(index, extension, factor)] = &terms[..] else { return None };
        let source = index.is_a(Opcode::LLVMExtractValue).then(|| index.operand(0))?;
        let (course, indices) = (self.hoisted.get(&source)?.lowest, Access::of(source)?);
        let is_branching = !source.block().successors().contains(&source.block());
        let pays = self.lanes == 1 && access.space == Space::Global && (is_branching || access.kind.writes());
        if !pays || indices.components > 1 || !self.has_bounds(access) {
            return None;
        }

        let (table, list, done) = (self.bounds(access), self.bounds(&indices), builder.new_block(""));
        let is_large = builder.ult(builder.i64(SMALLEST_TABLE_BYTES), table.size);
        let room = builder.select(is_large, self.room(list.size, indices.bytes()), builder.i64(0));
        let ahead =
            builder.add(course.first, builder.mul(builder.add(iteration, builder.i64(ITERATIONS_AHEAD)), course.step));
        self.require(builder.ult(ahead, room), done);
        let index = builder.load(indices.component, builder.offset(list.start, ahead));
        let offset = builder.mul(builder.resize(index, 64, extension == Extension::Signed), builder.i64(factor));
        let place = builder.offset(table.start, builder.add(offset, builder.i64(constant)));
        let [writes, all_levels, data] = [access.kind.writes().into(), 3, 1].map(|it| builder.i32(it));
        builder.intrinsic("llvm.prefetch", self.context.void(), &[place, writes, all_levels, data]);
        self.fall_to(done);
        Some(())
    }
}
