//! The loops over work-groups and over the vectors of work-items, and the choice of a version for each vector.

use super::active::{Ids, Vector};
use super::branches::Branches;
use super::code_copy::CodeCopy;
use super::coroutines::Passes;
use super::frames::Split;
use super::penalty::Penalty;
use super::private_memory::PrivateMemory;
use super::runtime::Runtime;
use super::simd::Simd;
use super::version::emit_version;
use crate::abi::{Geometry, Space, Worker, argument_block};
use crate::compiler::ir::Function;
use crate::compiler::llvm::{Block, Value};
use crate::compiler::plan::{Plan, Speculative};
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

impl Nest {
    fn range(self, axis: usize) -> (Value, Value) {
        (self.from[axis], self.to[axis])
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Counts {
    Groups,
    Vectors,
}

/// Where a vector lies.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub ids: Ids,
    pub column: Value,
    pub row_length: Value,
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
        let place = |by_axis: [Value; 3]| {
            let position = by_dimension(geometry, by_axis);
            let global = [0, 1, 2].map(|it| builder.add(launch.size(argument_block::OFFSET, it), position[it]));
            let row_length = launch.size(argument_block::GLOBAL_SIZE, lane_dimension);
            Place { ids: Ids { global, in_group: None, jammed: None }, column: by_axis[0], row_length }
        };
        let nest = Nest { from, to, counts: Counts::Vectors };
        match (&self.plan.jam, &self.plan.speculative, &self.plan.filter) {
            (Some(jam), ..) => self.tiles(nest, |x, rows, z| self.run_jammed(jam, rows, |y| place([x, y, z]))),
            (_, Some(speculative @ Speculative { known_ahead: Some(known), .. }), _) => {
                self.rows(nest, |y, z| self.run_in_stretches(speculative, known, nest.range(0), |x| place([x, y, z])))
            }
            (.., Some(filter)) => {
                self.rows(nest, |y, z| self.run_filtered(filter, nest.range(0), |x| place([x, y, z])))
            }
            _ => self.nest(nest, |by_axis| self.run_to_end(place(by_axis))),
        }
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
                jammed: None,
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
        emit_version(self.function, &self.plan.general, self.runtime, &vector, CodeCopy::of(&self.plan.general, None));
        coroutine.finish(place.column)
    }

    /// For a vector that never suspends.
    pub(super) fn run_to_end(self, place: Place) {
        let done = self.runtime.builder.new_block("");
        if let Some(speculative) = &self.plan.speculative {
            self.try_speculating(speculative, place, done);
        }
        self.run_general_version(place);
        self.runtime.builder.fall_to(done);
    }

    pub(super) fn run_general_version(self, place: Place) {
        let (general, vector) = (&self.plan.general, self.vector(place, self.occupied_lanes(place)));
        emit_version(self.function, general, self.runtime, &vector, CodeCopy::of(general, None));
    }

    /// Goes to `done` if the speculative version has run the vector, and else goes on.
    fn try_speculating(self, Speculative { version, back_off, .. }: &Speculative, place: Place, done: Block) {
        let builder = self.runtime.builder;
        let [bailout, general] = ["bailout", "general"].map(|name| builder.new_block(name));
        builder.likely(self.is_full(place), general);
        let penalty = back_off.map(|back_off| Penalty::serve(self.runtime, back_off, general));

        let vector = self.vector(place, Simd::new(builder, &version.lanes, self.runtime.target).full_mask());
        emit_version(self.function, version, self.runtime, &vector, CodeCopy::of(version, Some(bailout)));
        builder.jump(done);

        builder.at_end(bailout);
        penalty.inspect(|it| it.add());
        builder.fall_to(general);
    }

    pub(super) fn vector(&self, Place { ids, column, .. }: Place, occupied: Value) -> Vector<'_> {
        let frame = self.runtime.launch.pointer_member(offset_of!(Worker, frames));
        Vector { ids, column, occupied, frame, private: self.private, coroutine: None }
    }

    pub(super) fn is_full(self, Place { column, row_length, .. }: Place) -> Value {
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
        if self.plan.tile_rows.is_some() {
            return self.tiles(nest, |x, rows, z| self.along(nest, 1, rows, |y| body([x, y, z])));
        }
        self.rows(nest, |y, z| self.along(nest, 0, nest.range(0), |x| body([x, y, z])))
    }

    fn rows<T>(self, nest: Nest, body: impl FnOnce(Value, Value) -> T) -> T {
        self.along(nest, 2, nest.range(2), |z| self.along(nest, 1, nest.range(1), |y| body(y, z)))
    }

    /// Gives `body` each column of each tile, with the tile's rows and its plane.
    fn tiles<T>(self, nest: Nest, body: impl FnOnce(Value, (Value, Value), Value) -> T) -> T {
        let (builder, (from, to)) = (self.runtime.builder, nest.range(1));
        let tile_rows = builder.i64(self.plan.tile_rows.expect("a tiled kernel") as i64);
        self.along(nest, 2, nest.range(2), |z| {
            builder.counted_loop(from, to, tile_rows, |top| {
                let rows = (top, builder.apply("llvm.umin", &[builder.add(top, tile_rows), to]));
                self.along(nest, 0, nest.range(0), |x| body(x, rows, z))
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
