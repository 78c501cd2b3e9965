//! One pointer for each lane, kept as a base and a vector of indices.

use crate::compiler::codegen::active::Active;
use crate::compiler::codegen::branches::Branches;
use crate::compiler::codegen::simd::Simd;
use crate::compiler::llvm::{Builder, Value};

/// Lane `n` points to `base + scale * indices[n]`. Indices of 32 bits are unsigned.
#[derive(Clone, Copy)]
pub struct LanePointers {
    pub base: Value,
    pub indices: Value,
    pub scale: u64,
}

impl LanePointers {
    /// For lanes that lie `stride` bytes apart, the lowest of them at `lowest`.
    pub fn spaced(simd: Simd, lowest: Value, stride: i64) -> LanePointers {
        let first = if stride < 0 { simd.lanes as i64 - 1 } else { 0 };
        let indices = simd.counting(simd.builder.i32(first), stride.signum());
        LanePointers { base: lowest, indices, scale: stride.unsigned_abs() }
    }

    /// The pointer for one of the indices.
    pub fn at(self, builder: &Builder, index: Value) -> Value {
        builder.index(builder.context().int(8).array(self.scale), self.base, builder.resize(index, 64, false))
    }

    /// Gives each lane's pointer by its number. Indices leave their vector 64 bits at a time, which takes half the
    /// moves.
    pub fn by_lane(self, Simd { builder, lanes, .. }: Simd) -> impl Fn(u64) -> Value {
        let indices = self.indices;
        let is_paired = indices.ty().bits() == 32 && lanes > 1 && !indices.is_constant();
        let pairs = is_paired.then(|| builder.bitcast(indices, builder.context().int(64).vector(lanes / 2)));
        move |lane| {
            // Where it knows that both indices are small, LLVM 22 wrongly drops the `and`.
            let half = |pairs| match builder.opaque(builder.member(pairs, lane / 2)) {
                pair if lane % 2 == 0 => builder.and(pair, builder.i64(u32::MAX.into())),
                pair => builder.lshr(pair, builder.i64(32)),
            };
            self.at(builder, pairs.map_or_else(|| builder.member(indices, lane), half))
        }
    }

    /// A loop that runs `body` with the number and the pointer of each lane of `mask`, in order. There must be one.
    pub fn for_each(self, Active { builder, simd, runtime, .. }: Active, mask: Value, body: impl FnOnce(Value, Value)) {
        let (indices, index_type) = (runtime.spill.put_indices(self.indices), self.indices.ty().element());
        builder.for_each_bit(simd.bits(mask), |lane| {
            body(lane, self.at(builder, builder.load(index_type, builder.index(index_type, indices, lane))));
        });
    }
}
