//! The loops over work-groups and over the vectors of work-items.

use super::Emitter;
use super::barriers::Schedule;
use crate::abi::Safety;
use crate::abi::{FRAME_HEADER_BYTES, Geometry, Worker, argument_block};
use crate::compiler::error::CompileError;
use crate::compiler::legalize::{Id, Op};
use crate::compiler::llvm::Value;
use std::mem::offset_of;

const BAND_ROWS: i64 = 32;

/// Nested loops, outermost last.
#[derive(Clone, Copy)]
struct Loops {
    from: [Value; 3],
    to: [Value; 3],
    innermost_step: u64,
    /// Where the worker notes the indices.
    noted_at: usize,
}

impl Emitter<'_, '_> {
    /// Returns the schedule of a kernel that is still to be split at its barriers.
    pub(super) fn run_units(&mut self) -> Result<Option<Schedule>, CompileError> {
        let builder = self.builder;
        let in_worker = |first: usize| [0, 1, 2].map(|axis| self.worker_field(self.context.int(64), first + 8 * axis));
        let (mut from, mut to) = (in_worker(offset_of!(Worker, from)), in_worker(offset_of!(Worker, to)));
        let geometry = self.plan.spec.geometry;

        if let Geometry::Flat { lane_dimension } = geometry {
            let lanes = builder.i64(self.lanes as i64);
            (from[0], to[0]) = (builder.mul(from[0], lanes), builder.mul(to[0], lanes));
            let loops = Loops { from, to, innermost_step: self.lanes, noted_at: offset_of!(Worker, position) };
            return self.nest(loops, &mut |emitter, position| {
                for (axis, dimension) in geometry.dimensions().into_iter().enumerate() {
                    let id = builder.add(emitter.size(argument_block::OFFSET, dimension), position[axis]);
                    emitter.ids.insert(Id::Global(dimension).code(), id);
                }
                emitter.run_alone(position[0], emitter.size(argument_block::GLOBAL_SIZE, lane_dimension)).map(|()| None)
            });
        }
        self.nest(Loops { from, to, innermost_step: 1, noted_at: offset_of!(Worker, group) }, &mut Self::run_group)
    }

    fn run_group(&mut self, group: [Value; 3]) -> Result<Option<Schedule>, CompileError> {
        let (builder, spec) = (self.builder, self.plan.spec);
        let local = match spec.local_size {
            Some(local) => local.map(|size| builder.i64(size as i64)),
            None => [0, 1, 2].map(|dimension| self.size(argument_block::LOCAL_SIZE, dimension)),
        };
        let extent = match spec.geometry {
            Geometry::PackedGroups => {
                [builder.mul(builder.mul(local[0], local[1]), local[2]), builder.i64(1), builder.i64(1)]
            }
            _ => spec.geometry.dimensions().map(|dimension| local[dimension]),
        };
        let first =
            [0, 1, 2].map(|d| builder.add(self.size(argument_block::OFFSET, d), builder.mul(group[d], local[d])));
        let loops = Loops {
            from: [builder.i64(0); 3],
            to: extent,
            innermost_step: self.lanes,
            noted_at: offset_of!(Worker, position),
        };
        let begin_vector = |emitter: &mut Self, position: [Value; 3]| {
            for (d, position) in spec.geometry.dimensions().into_iter().zip(position) {
                let ids = [
                    (Id::Group(d), group[d]),
                    (Id::Position(d), position),
                    (Id::Global(d), builder.add(first[d], position)),
                ];
                emitter.ids.extend(ids.map(|(id, value)| (id.code(), value)));
            }
        };

        let has_barriers = self.plan.order.all_instructions().any(Op::suspends);
        if !has_barriers {
            return self.nest(loops, &mut |emitter, position| {
                begin_vector(emitter, position);
                emitter.run_alone(position[0], extent[0]).map(|()| None)
            });
        }
        let passes = self.begin_passes();
        let schedule = self.nest(loops, &mut |emitter, position| {
            begin_vector(emitter, position);
            emitter.activate(position[0], extent[0]);
            let schedule = emitter.resume_vector(&passes);
            emitter.run_fresh_vector()?;
            if spec.safety == Safety::Strict {
                emitter.arrive(0, 0);
            }
            emitter.finish_vector(&schedule);
            Ok(Some(schedule))
        });
        self.end_passes(&passes);
        schedule
    }

    fn size(&self, first: u64, dimension: usize) -> Value {
        self.field(self.context.int(64), first + 8 * dimension as u64)
    }

    /// Runs a vector that meets no barrier.
    fn run_alone(&mut self, position: Value, row_length: Value) -> Result<(), CompileError> {
        let done = self.builder.new_block("");
        if let Some(shortcut) = self.plan.shortcut {
            self.try_shortcut(shortcut, self.is_full(position, row_length), done)?;
        }
        self.activate(position, row_length);
        self.run_fresh_vector()?;
        self.fall_to(done);
        Ok(())
    }

    fn is_full(&self, position: Value, row_length: Value) -> Value {
        let builder = self.builder;
        if self.lanes == 1 || row_length.as_int().is_some_and(|length| (length as u64).is_multiple_of(self.lanes)) {
            return builder.bool(true);
        }
        builder.ule(builder.add(position, builder.i64(self.lanes as i64)), row_length)
    }

    /// Masks off the lanes past the end of a row.
    fn activate(&mut self, position: Value, row_length: Value) {
        let (builder, is_full) = (self.builder, self.is_full(position, row_length));
        if is_full != builder.bool(true) {
            let (left, whole) = (builder.sub(row_length, position), (self.mask_type.int(-1), builder.block()));
            let (partial, done) = (builder.new_block("partial"), builder.new_block(""));
            builder.branch(is_full, done, partial).set_branch_weights(200, 1);
            let lane_numbers = self.counting(builder.at_end(partial).i32(0), 1);
            let some = self.to_mask(builder.slt(lane_numbers, self.splat(builder.resize(left, 32, false))));
            self.fall_to(done);
            self.mask = builder.phi(self.mask_type, &[whole, (some, partial)]);
        }
    }

    pub(super) fn run_fresh_vector(&mut self) -> Result<(), CompileError> {
        let builder = self.builder;
        self.whole_vector = self.mask;
        let bytes = self.frame_offsets[self.plan.item.objects.len()] - FRAME_HEADER_BYTES;
        if bytes > 0 {
            let start = builder.offset_by(self.frame, FRAME_HEADER_BYTES);
            let operands = [start, self.context.int(8).zero(), builder.i64(bytes as i64), builder.bool(false)];
            builder.intrinsic("llvm.memset", self.context.void(), &operands);
        }
        self.run_vector()
    }

    fn nest<T>(&mut self, loops: Loops, body: &mut dyn FnMut(&mut Self, [Value; 3]) -> T) -> T {
        let builder = self.builder;
        let run = |emitter: &mut Self, axis: usize, (from, to), inner: &mut dyn FnMut(&mut Self, Value) -> T| {
            let step = builder.i64(if axis == 0 { loops.innermost_step as i64 } else { 1 });
            builder.counted_loop(from, to, step, |index| {
                match loops.noted_at + 8 * axis {
                    // The one that changes most often is noted only for a helper.
                    offset if offset == offset_of!(Worker, position) => emitter.position = index,
                    offset => _ = builder.store(index, builder.offset_by(emitter.worker, offset as u64)),
                }
                inner(emitter, index)
            })
        };
        let [columns, rows, planes] = [0, 1, 2].map(|axis| (loops.from[axis], loops.to[axis]));
        run(self, 2, planes, &mut |emitter, z| {
            if !emitter.plan.in_bands {
                return run(emitter, 1, rows, &mut |emitter, y| {
                    run(emitter, 0, columns, &mut |emitter, x| body(emitter, [x, y, z]))
                });
            }
            builder.counted_loop(rows.0, rows.1, builder.i64(BAND_ROWS), |top| {
                let band = (top, builder.apply("llvm.umin", &[builder.add(top, builder.i64(BAND_ROWS)), rows.1]));
                run(emitter, 0, columns, &mut |emitter, x| {
                    run(emitter, 1, band, &mut |emitter, y| body(emitter, [x, y, z]))
                })
            })
        })
    }
}
