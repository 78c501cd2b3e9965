//! The thread's spill area, through which vectors get to `exec`, or to a loop that takes their lanes one by one.

use crate::abi::{MAX_COMPONENT_BYTES, spill};
use crate::compiler::llvm::{Builder, Type, Value};
use std::cell::Cell;

pub struct SpillArea<'a> {
    builder: &'a Builder<'a>,
    start: Value,
    lanes: u64,
    /// The rows of values that the code so far needs.
    rows: Cell<u64>,
}

impl<'a> SpillArea<'a> {
    pub fn new(builder: &'a Builder<'a>, start: Value, lanes: u64) -> SpillArea<'a> {
        SpillArea { builder, start, lanes, rows: Cell::new(spill::MIN_ROWS) }
    }

    pub fn bytes(&self) -> u64 {
        spill::VALUES + MAX_COMPONENT_BYTES * self.lanes * self.rows.get()
    }

    /// The row of 32-bit integers that holds each lane's object, or its answer from the runtime.
    pub fn objects(&self) -> Value {
        self.builder.offset_by(self.start, spill::OBJECTS)
    }

    /// Stores the lanes' indices, and returns their row.
    pub fn put_indices(&self, indices: Value) -> Value {
        let row = self.builder.offset_by(self.start, spill::INDICES);
        self.builder.store(indices, row);
        row
    }

    /// A row of values, with one `element` for each lane.
    pub fn row(&self, index: u64, element: Type) -> Value {
        self.rows.update(|rows| rows.max(index + 1));
        self.builder.offset_by(self.start, spill::VALUES + index * self.lanes * u64::from(element.bits() / 8))
    }

    /// The first row of values, with room for `count` of them.
    pub fn reserve(&self, count: u64) -> Value {
        self.rows.update(|rows| rows.max(count));
        self.builder.offset_by(self.start, spill::VALUES)
    }

    /// Stores vectors of one type, and returns their rows. A pack takes a row for each of its places.
    pub fn put(&self, vectors: &[Value]) -> Vec<Value> {
        let put = |(index, &vector): (u64, &Value)| {
            let size = vector.ty().count() / self.lanes;
            self.reserve((index + 1) * size);
            let row = self.row(index * size, vector.ty().element());
            self.builder.store(vector, row);
            row
        };
        (0..).zip(vectors).map(put).collect()
    }
}
