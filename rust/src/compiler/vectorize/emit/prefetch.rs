//! Fetches ahead where the CPU would not by itself. A prefetch never faults, so its address needs no check.

use super::Emitter;
use super::hoist::Hoisted;
use crate::abi::{Geometry, Space};
use crate::compiler::legalize::Access;
use crate::compiler::llvm::{Opcode, Value};
use crate::compiler::vectorize::linear::{Extension, Linear};

const LINE_BYTES: u64 = 64;
const STREAM_BYTES_AHEAD: u64 = 1024;
const ROWS_AHEAD: i64 = 8;
const INDICES_AHEAD: i64 = 24;
/// A smaller table stays in a core's own caches.
const SMALLEST_TABLE_BYTES: i64 = 1 << 20;

impl Emitter<'_, '_> {
    /// Fetches what later vectors will want of the memory in which this one has a run of lanes.
    pub(super) fn prefetch_for_later_vectors(&mut self, access: &Access, lowest: Value, stride: i64) {
        let spec = self.plan.spec;
        let is_tiled = match (spec.geometry, spec.local_size) {
            (geometry @ Geometry::Groups { .. }, Some(local)) => geometry.group_extent(local)[1] > 1,
            _ => self.plan.in_bands,
        };
        let Some(bytes) = self.prefetched_bytes(access, stride) else { return };
        if is_tiled && self.iteration.is_none() {
            // A tile visits more rows than the CPU can follow. The next tiles go on where this run ends.
            self.prefetch_lines(access, self.builder.offset_by(lowest, bytes + LINE_BYTES), bytes.min(2 * LINE_BYTES));
        } else if !is_tiled && !self.is_in_loop && self.streams.insert(access.object) {
            // The CPU's own prefetcher stops at the end of each page.
            self.prefetch_lines(access, self.builder.offset_by(lowest, STREAM_BYTES_AHEAD), bytes);
        }
    }

    /// For a loop that goes down a column, in steps that may be too long for the CPU to follow.
    pub(super) fn prefetch_down_column(&self, access: &Access, lowest: Value, hoisted: Hoisted) {
        let (builder, step) = (self.builder, hoisted.lowest.step);
        if let Some(bytes) = self.prefetched_bytes(access, hoisted.stride)
            && step.as_int().is_none_or(|step| step.unsigned_abs() > 4 * LINE_BYTES)
        {
            self.prefetch_lines(access, builder.offset(lowest, builder.mul(step, builder.i64(ROWS_AHEAD))), bytes);
        }
    }

    /// What a vector covers, if it is a dense run in global memory.
    fn prefetched_bytes(&self, access: &Access, stride: i64) -> Option<u64> {
        let is_dense = (1..=LINE_BYTES as i64).contains(&stride) && access.space == Space::Global;
        (is_dense && self.lanes > 1).then(|| stride as u64 * self.lanes)
    }

    fn prefetch_lines(&self, access: &Access, first: Value, bytes: u64) {
        for line in (0..bytes).step_by(LINE_BYTES as usize) {
            self.prefetch(access, self.builder.offset_by(first, line));
        }
    }

    /// For `table[indices[k]]` on one lane, in the unchecked copy of a loop. The CPU can't run ahead past a branch on
    /// an element, or an update of one. Indices are read past the loop's end, where the next work-item's usually lie.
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
            builder.add(course.first, builder.mul(builder.add(iteration, builder.i64(INDICES_AHEAD)), course.step));
        self.require(builder.ult(ahead, room), done);
        let index = builder.load(indices.component, builder.offset(list.start, ahead));
        let offset = builder.mul(builder.resize(index, 64, extension == Extension::Signed), builder.i64(factor));
        self.prefetch(access, builder.offset(table.start, builder.add(offset, builder.i64(constant))));
        self.fall_to(done);
        Some(())
    }

    fn prefetch(&self, access: &Access, place: Value) {
        let [writes, all_levels, data] = [access.kind.writes().into(), 3, 1].map(|it| self.builder.i32(it));
        self.builder.intrinsic("llvm.prefetch", self.context.void(), &[place, writes, all_levels, data]);
    }
}
