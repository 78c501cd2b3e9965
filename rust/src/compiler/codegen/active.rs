//! The vector of work-items that runs, and those of its lanes that run one statement.

use super::coroutines::Coroutine;
use super::private_memory::PrivateMemory;
use super::runtime::Runtime;
use super::simd::Simd;
use super::values::Values;
use crate::compiler::ir::{self, Id};
use crate::compiler::llvm::{Builder, Value};

#[derive(Clone, Copy)]
pub struct Vector<'a> {
    pub ids: Ids,
    /// The first lane's place along axis 0.
    pub column: Value,
    /// The mask of the lanes that hold a work-item.
    pub occupied: Value,
    /// Holds its private objects.
    pub frame: Value,
    pub private: &'a PrivateMemory<'a>,
    pub coroutine: Option<&'a Coroutine<'a>>,
}

/// The first lane's, by dimension, as `i64`s.
#[derive(Clone, Copy)]
pub struct Ids {
    pub global: [Value; 3],
    /// The group's ids, and the position in it. Vectors that cross the borders of groups have neither.
    pub in_group: Option<[[Value; 3]; 2]>,
    pub jammed: Option<JammedRows>,
}

/// The rows that a vector of a jammed kernel runs.
#[derive(Clone, Copy)]
pub struct JammedRows {
    pub dimension: usize,
    /// Its place along axis 1.
    pub first: Value,
    /// From each to the next. It is 0 where the first stands in for all.
    pub step: Value,
}

impl JammedRows {
    /// How far one of them is from the first.
    pub fn distance(self, builder: &Builder, row: u64) -> Value {
        builder.mul(self.step, builder.i64(row as i64))
    }
}

impl Ids {
    pub fn get(self, builder: &Builder, id: Id) -> Value {
        let in_group = || self.in_group.expect("a vector within one group");
        match id {
            Id::Global(dimension) => self.global[dimension],
            Id::Group(dimension) => in_group()[0][dimension],
            Id::Position(dimension) => in_group()[1][dimension],
            Id::Lane => self.global[0].ty().zero(),
            Id::JammedRow(row) => {
                let rows = self.jammed.expect("a jammed kernel");
                builder.add(self.global[rows.dimension], rows.distance(builder, row))
            }
        }
    }
}

/// All that the code of one statement can see.
#[derive(Clone, Copy)]
pub struct Active<'a> {
    pub builder: &'a Builder<'a>,
    pub simd: Simd<'a>,
    pub values: &'a Values<'a>,
    pub runtime: &'a Runtime<'a>,
    pub vector: &'a Vector<'a>,
    /// The lanes that run it.
    pub mask: Value,
}

impl<'a> Active<'a> {
    pub fn new(runtime: &'a Runtime<'a>, vector: &'a Vector<'a>, values: &'a Values<'a>, mask: Value) -> Active<'a> {
        Active { builder: runtime.builder, simd: values.simd, values, runtime, vector, mask }
    }

    /// Whether the mask is a constant that has every lane.
    pub fn is_full(self) -> bool {
        self.mask == self.simd.full_mask()
    }

    /// The mask of the active lanes in which `truths` holds.
    pub fn lanes_where(self, truths: Value) -> Value {
        self.builder.and(self.mask, self.simd.mask_of(truths))
    }

    /// A vector with 0 in the inactive lanes.
    pub fn zero_inactive(self, vector: Value) -> Value {
        self.simd.blend(self.mask, vector, vector.ty().zero())
    }

    /// The object whose high-water mark an access must raise.
    pub fn marked_object(self, access: ir::Value) -> Option<usize> {
        let function = self.values.function;
        let store = function.access(access).filter(|access| access.kind.writes())?;
        function.known_object(store).filter(|&object| self.vector.private.has_mark(object))
    }

    /// The element of the last active lane.
    pub fn last_of(self, vector: Value) -> Value {
        self.builder.extract(vector, self.last_lane())
    }

    /// The number of the last active lane, or -1 if there is none.
    pub fn last_lane(self) -> Value {
        let builder = self.builder;
        let above = builder.apply("llvm.ctlz", &[self.simd.bits(self.mask), builder.bool(false)]);
        builder.sub(builder.i64(63), above)
    }
}
