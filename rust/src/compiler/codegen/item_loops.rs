//! The loops over work-groups and over the vectors of work-items, and the choice of a version for each vector.

use super::active::{Ids, Vector};
use super::branches::Branches;
use super::coroutines::Passes;
use super::frames::Split;
use super::private_memory::PrivateMemory;
use super::runtime::Runtime;
use super::simd::Simd;
use super::version::emit_version;
use crate::abi::{Geometry, Space, Worker, argument_block};
use crate::compiler::ir::Function;
use crate::compiler::llvm::{Block, Value};
use crate::compiler::plan::{BackOff, Plan, Speculative};
use std::mem::offset_of;

/// The odds that a vector is not the last, partial one of its row.
const FULL_VECTOR_ODDS: u32 = 200;

#[derive(Clone, Copy)]
pub struct ItemLoops<'a> {
    pub function: &'a Function,
    pub plan: &'a Plan,
    pub runtime: &'a Runtime<'a>,
    pub private: &'a PrivateMemory<'a>,
}

/// Three nested loops, by axis. Axis 0 is the innermost.
#[derive(Clone, Copy)]
struct Nest {
    from: [Value; 3],
    to: [Value; 3],
    counts: Counts,
}

#[derive(Clone, Copy, PartialEq)]
enum Counts {
    Groups,
    Vectors,
}

/// Where a vector lies.
#[derive(Clone, Copy)]
struct Place {
    ids: Ids,
    column: Value,
    row_length: Value,
}

impl ItemLoops<'_> {
    /// Runs the worker's box of units. Returns where a kernel with coroutines is still to be split.
    pub fn emit(self) -> Option<Split> {
        let (builder, launch, geometry) = (self.runtime.builder, self.runtime.launch, self.plan.geometry);
        let corner = |first: usize| [0, 1, 2].map(|axis| launch.member(builder.context().int(64), first + 8 * axis));
        let (from, to) = (corner(offset_of!(Worker, from)), corner(offset_of!(Worker, to)));
        let Geometry::Flat { lane_dimension } = geometry else {
            return self.nest(Nest { from, to, counts: Counts::Groups }, |group| self.run_group(group));
        };
        self.nest(Nest { from, to, counts: Counts::Vectors }, |by_axis| {
            let position = by_dimension(geometry, by_axis);
            let global = [0, 1, 2].map(|it| builder.add(launch.size(argument_block::OFFSET, it), position[it]));
            let row_length = launch.size(argument_block::GLOBAL_SIZE, lane_dimension);
            self.run_to_end(Place { ids: Ids { global, in_group: None }, column: by_axis[0], row_length });
        });
        None
    }

    fn run_group(self, group: [Value; 3]) -> Option<Split> {
        let (builder, launch, geometry) = (self.runtime.builder, self.runtime.launch, self.plan.geometry);
        let local = match self.plan.local_size {
            Some(local) => local.map(|size| builder.i64(size as i64)),
            None => [0, 1, 2].map(|dimension| launch.size(argument_block::LOCAL_SIZE, dimension)),
        };
        let extent = match geometry {
            Geometry::PackedGroups => {
                [builder.mul(builder.mul(local[0], local[1]), local[2]), builder.i64(1), builder.i64(1)]
            }
            _ => geometry.dimensions().map(|dimension| local[dimension]),
        };
        let first =
            [0, 1, 2].map(|it| builder.add(launch.size(argument_block::OFFSET, it), builder.mul(group[it], local[it])));
        let place = |by_axis: [Value; 3]| {
            let position = by_dimension(geometry, by_axis);
            let ids = Ids {
                global: [0, 1, 2].map(|it| builder.add(first[it], position[it])),
                in_group: Some([group, position]),
            };
            Place { ids, column: by_axis[0], row_length: extent[0] }
        };
        let vectors = Nest { from: [builder.i64(0); 3], to: extent, counts: Counts::Vectors };

        let Some(coroutines) = self.plan.coroutines else {
            self.nest(vectors, |by_axis| self.run_to_end(place(by_axis)));
            return None;
        };
        let passes = Passes::begin(self.runtime, coroutines);
        let split = self.nest(vectors, |by_axis| self.resume(&passes, place(by_axis)));
        passes.end();
        Some(split)
    }

    fn resume(self, passes: &Passes, place: Place) -> Split {
        let vector = self.vector(place, self.occupied_lanes(place));
        let coroutine = passes.resume_next(self.plan.objects.iter().any(|object| object.space == Space::Private));
        let vector = Vector { frame: coroutine.frame, coroutine: Some(&coroutine), ..vector };
        emit_version(self.function, &self.plan.general, self.runtime, &vector, None);
        coroutine.finish(place.column)
    }

    /// For a vector that never suspends.
    fn run_to_end(self, place: Place) {
        let done = self.runtime.builder.new_block("");
        if let Some(speculative) = &self.plan.speculative {
            self.try_speculating(speculative, place, done);
        }
        emit_version(
            self.function,
            &self.plan.general,
            self.runtime,
            &self.vector(place, self.occupied_lanes(place)),
            None,
        );
        self.runtime.builder.fall_to(done);
    }

    /// Goes to `done` if the speculative version has run the vector, and else goes on.
    fn try_speculating(self, Speculative { version, back_off }: &Speculative, place: Place, done: Block) {
        let builder = self.runtime.builder;
        let [bailout, general] = ["bailout", "general"].map(|name| builder.new_block(name));
        builder.likely(self.is_full(place), general);
        let penalty = back_off.map(|back_off| (self.serve_penalty(back_off, general), back_off.penalty_per_bailout));

        let vector = self.vector(place, Simd::new(builder, &version.lanes, self.runtime.target).full_mask());
        emit_version(self.function, version, self.runtime, &vector, Some(bailout));
        builder.jump(done);

        builder.at_end(bailout);
        if let Some((variable, added)) = penalty {
            builder.store(builder.add(builder.read(variable), builder.i32(added.into())), variable);
        }
        builder.fall_to(general);
    }

    /// Takes 1 off the penalty, and goes to `general` if it is still too high. Returns its variable.
    fn serve_penalty(self, back_off: BackOff, general: Block) -> Value {
        let builder = self.runtime.builder;
        let (penalty, [serving, speculating]) =
            (builder.variable(builder.context().int(32)), ["penalty", ""].map(|it| builder.new_block(it)));
        self.runtime.launch.preamble.store(builder.i32(0), penalty);
        builder.likely(builder.eq(builder.read(penalty), builder.i32(0)), serving);
        builder.jump(speculating);
        let rest = builder.sub(builder.at_end(serving).read(penalty), builder.i32(1));
        builder.store(rest, penalty);
        builder.branch(builder.ult(rest, builder.i32(back_off.max_penalty.into())), speculating, general);
        builder.at_end(speculating);
        penalty
    }

    fn vector(&self, Place { ids, column, .. }: Place, occupied: Value) -> Vector<'_> {
        let frame = self.runtime.launch.pointer_member(offset_of!(Worker, frames));
        Vector { ids, column, occupied, frame, private: self.private, coroutine: None }
    }

    fn is_full(self, Place { column, row_length, .. }: Place) -> Value {
        let (builder, lanes) = (self.runtime.builder, self.plan.lanes());
        if lanes == 1 || row_length.as_int().is_some_and(|length| (length as u64).is_multiple_of(lanes)) {
            return builder.bool(true);
        }
        builder.ule(builder.add(column, builder.i64(lanes as i64)), row_length)
    }

    /// The general version's mask of the lanes before the row's end.
    fn occupied_lanes(self, place: Place) -> Value {
        let (builder, is_full) = (self.runtime.builder, self.is_full(place));
        let simd = Simd::new(builder, &self.plan.general.lanes, self.runtime.target);
        if is_full == builder.bool(true) {
            return simd.full_mask();
        }
        let (remaining, full) = (builder.sub(place.row_length, place.column), (simd.full_mask(), builder.block()));
        let (partial, done) = (builder.new_block("partial"), builder.new_block(""));
        builder.branch(is_full, done, partial).set_branch_weights(FULL_VECTOR_ODDS, 1);
        let lane_numbers = simd.counting(builder.at_end(partial).i32(0), 1);
        let some = simd.mask_of(builder.slt(lane_numbers, simd.splat(builder.resize(remaining, 32, false))));
        builder.fall_to(done);
        builder.phi(simd.mask_type, &[full, (some, partial)])
    }

    /// Gives `body` the indices by axis, and keeps them current in the worker for `exec`'s reports.
    fn nest<T>(self, nest: Nest, body: impl FnOnce([Value; 3]) -> T) -> T {
        let builder = self.runtime.builder;
        let [columns, rows, planes] = [0, 1, 2].map(|axis| (nest.from[axis], nest.to[axis]));
        self.along(nest, 2, planes, |z| {
            let Some(tile_rows) = self.plan.tile_rows.map(|rows| builder.i64(rows as i64)) else {
                return self.along(nest, 1, rows, |y| self.along(nest, 0, columns, |x| body([x, y, z])));
            };
            builder.counted_loop(rows.0, rows.1, tile_rows, |top| {
                let tile = (top, builder.apply("llvm.umin", &[builder.add(top, tile_rows), rows.1]));
                self.along(nest, 0, columns, |x| self.along(nest, 1, tile, |y| body([x, y, z])))
            })
        })
    }

    fn along<T>(self, nest: Nest, axis: usize, (from, to): (Value, Value), body: impl FnOnce(Value) -> T) -> T {
        let (builder, is_column) = (self.runtime.builder, (nest.counts, axis) == (Counts::Vectors, 0));
        let member =
            if nest.counts == Counts::Groups { offset_of!(Worker, group) } else { offset_of!(Worker, position) };
        builder.counted_loop(from, to, builder.i64(if is_column { self.plan.lanes() as i64 } else { 1 }), |index| {
            // `Runtime::call` sees to the column.
            if !is_column {
                self.runtime.launch.set_member(member + 8 * axis, index);
            }
            body(index)
        })
    }
}

fn by_dimension(geometry: Geometry, by_axis: [Value; 3]) -> [Value; 3] {
    let mut by_dimension = by_axis;
    geometry.dimensions().into_iter().zip(by_axis).for_each(|(dimension, index)| by_dimension[dimension] = index);
    by_dimension
}
