//! Clears a vector's private objects before it starts, since a variable that was never set reads as 0.
//!
//! Clearing all of a large array would cost more than many work-items do. So a *high-water mark* follows the offsets
//! that are stored to, and the next vector clears only up to that.

use super::simd::Simd;
use crate::abi::{OBJECT_ALIGNMENT, ONE_COPY, Object, Storage, frame_offsets};
use crate::compiler::llvm::{Builder, Value};
use crate::compiler::plan::Plan;

pub struct PrivateMemory<'a> {
    objects: &'a [Object],
    /// Of each object in a frame.
    pub offsets: Vec<u64>,
    marks: Vec<HighWaterMark>,
}

/// Variables that hold the `or` of the 32-bit offsets, which is cheaper than their maximum and less than twice that. An
/// offset that is negative counts as a high one.
struct HighWaterMark {
    object: usize,
    /// The most that one store writes from its offset on.
    reach: u64,
    of_scalars: Value,
    of_vectors: Value,
}

impl<'a> PrivateMemory<'a> {
    /// The first vector of a call clears everything.
    pub fn new(preamble: &Builder, plan: &'a Plan) -> PrivateMemory<'a> {
        let offset = preamble.context().int(32);
        let variable = |initial: Value| {
            let variable = preamble.variable(initial.ty());
            preamble.store(initial, variable);
            variable
        };
        let marks = plan.lazily_cleared.iter().map(|lazy| HighWaterMark {
            object: lazy.object,
            reach: lazy.max_store_bytes,
            of_scalars: variable(offset.int(-1)),
            of_vectors: variable(offset.vector(plan.lanes()).zero()),
        });
        let offsets = frame_offsets(&plan.objects, plan.lanes());
        PrivateMemory { objects: &plan.objects, offsets, marks: marks.collect() }
    }

    /// Where the last object ends.
    pub fn bytes(&self) -> u64 {
        self.offsets[self.objects.len()]
    }

    pub fn has_mark(&self, object: usize) -> bool {
        self.marks.iter().any(|mark| mark.object == object)
    }

    /// Notes a store at `offsets`: a scalar, or a vector that has 0 in its inactive lanes.
    pub fn raise_mark(&self, builder: &Builder, object: usize, offsets: Value) {
        let mark = self.marks.iter().find(|mark| mark.object == object).expect("a mark");
        let variable = if offsets.ty().is_vector() { mark.of_vectors } else { mark.of_scalars };
        builder.store(builder.or(builder.read(variable), builder.resize(offsets, 32, false)), variable);
    }

    pub fn clear(&self, simd: Simd, frame: Value) {
        let builder = simd.builder;
        for (index, object) in self.objects.iter().enumerate() {
            let Storage::Private { bytes, granule } = object.storage else { continue };
            let (start, copies) =
                (builder.offset_by(frame, self.offsets[index]), if granule == ONE_COPY { 1 } else { simd.lanes });
            let Some(mark) = self.marks.iter().find(|mark| mark.object == index) else {
                zero(builder, start, builder.i64((bytes * copies).next_multiple_of(OBJECT_ALIGNMENT) as i64));
                continue;
            };
            let used = builder.apply("llvm.umin", &[mark.take(simd), builder.i64(bytes as i64)]);
            if granule < bytes || simd.lanes == 1 {
                // A call of `memset` would cost more than the few stores that it usually takes. Each object is padded
                // to this size.
                let (chunk, end) =
                    (builder.context().int(8).vector(OBJECT_ALIGNMENT), builder.mul(used, builder.i64(copies as i64)));
                builder.counted_loop(builder.i64(0), end, builder.i64(OBJECT_ALIGNMENT as i64), |at| {
                    builder.store(chunk.zero(), builder.offset(start, at))
                });
            } else {
                let (end, step) = (builder.i64((bytes * simd.lanes) as i64), builder.i64(bytes as i64));
                builder
                    .counted_loop(builder.i64(0), end, step, |copy| zero(builder, builder.offset(start, copy), used));
            }
        }
    }
}

impl HighWaterMark {
    /// Resets it, and returns the bytes of one lane's copy that may have been written.
    fn take(&self, simd: Simd) -> Value {
        let builder = simd.builder;
        let of_vectors = simd.reduce(builder.read(self.of_vectors), |low, high| builder.or(low, high));
        let highest = builder.resize(builder.or(builder.read(self.of_scalars), of_vectors), 64, false);
        for variable in [self.of_scalars, self.of_vectors] {
            builder.store(variable.allocated_type().zero(), variable);
        }
        builder.add(highest, builder.i64(self.reach as i64))
    }
}

fn zero(builder: &Builder, start: Value, bytes: Value) {
    let context = builder.context();
    builder.intrinsic("llvm.memset", context.void(), &[start, context.int(8).zero(), bytes, builder.bool(false)]);
}
