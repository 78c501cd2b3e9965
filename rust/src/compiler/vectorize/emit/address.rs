//! Takes an access's offset apart, and checks it against its object's size.
//!
//! A check that fails only sends the vector to the slow path, which is exact. So a check may be too strict, but it
//! must never pass an offset outside the object.

use super::Emitter;
use super::objects::Bounds;
use crate::abi::IndexType;
use crate::abi::Safety;
use crate::compiler::llvm::{Block, Opcode, Value};
use crate::compiler::vectorize::shape::Shape;

/// The most elements that a check of 32-bit indices lets pass, so that its sums can't wrap.
const NARROW_RANGE: i64 = 1 << 30;
/// Keeps products of strides, scales and lane counts far from overflow.
const LARGEST_FACTOR: i64 = 1 << 24;

/// A lane's offset is `common + scale * index`.
pub(super) struct Address {
    /// An emitted `i64`.
    pub common: Value,
    pub index: Option<Index>,
}

#[derive(Clone, Copy)]
pub(super) struct Index {
    /// A value of the item function, of at most 32 bits unless `ty` is wide.
    pub value: Value,
    pub ty: IndexType,
    pub scale: i64,
    /// From each lane's index to the next's, if that is likely to be the same for all.
    pub stride: Option<i64>,
    /// Whether the stride is a fact, and needs no test.
    pub is_exact: bool,
}

impl Index {
    /// The bytes from each lane's offset to the next's.
    pub fn stride_bytes(self) -> Option<i64> {
        self.stride.filter(|stride| stride.unsigned_abs() <= LARGEST_FACTOR as u64).map(|stride| stride * self.scale)
    }
}

/// Lane `n` points to `base + scale * indices[n]`; 32-bit indices are unsigned.
#[derive(Clone, Copy)]
pub(super) struct LanePointers {
    pub base: Value,
    pub indices: Value,
    pub scale: u64,
}

impl Emitter<'_, '_> {
    pub(super) fn address(&self, offset: Value) -> Address {
        let zero = self.builder.i64(0);
        let whole = Address { common: zero, index: Some(self.index(offset, IndexType::Wide, 1)) };
        match self.shape(offset) {
            Shape::Uniform => return Address { common: self.scalar(offset), index: None },
            Shape::Affine(_) => return whole,
            _ => {}
        }
        let mut terms = Vec::new();
        self.collect_terms(offset, 1, 0, &mut terms);
        let (uniform, varying): (Vec<_>, Vec<_>) =
            terms.into_iter().partition(|&(term, _)| self.shape(term) == Shape::Uniform);
        let &[(term, scale @ 1..=LARGEST_FACTOR)] = &varying[..] else { return whole };
        let (value, ty) = match term.opcode() {
            Some(Opcode::LLVMSExt) if (8..=32).contains(&term.operand(0).ty().bits()) => {
                (term.operand(0), IndexType::Signed32)
            }
            Some(Opcode::LLVMZExt) if (8..=32).contains(&term.operand(0).ty().bits()) => {
                (term.operand(0), IndexType::Unsigned32)
            }
            _ => return whole,
        };
        let add =
            |sum, (term, factor)| self.builder.add(sum, self.builder.mul(self.scalar(term), self.builder.i64(factor)));
        Address { common: uniform.into_iter().fold(zero, add), index: Some(self.index(value, ty, scale)) }
    }

    fn index(&self, value: Value, ty: IndexType, scale: i64) -> Index {
        let shape = self.shape(value);
        Index { value, ty, scale, stride: shape.stride(), is_exact: shape.is_exact() && value.ty().bits() >= 32 }
    }

    fn collect_terms(&self, value: Value, factor: i64, depth: u32, terms: &mut Vec<(Value, i64)>) {
        let mut descend = |index, factor| self.collect_terms(value.operand(index), factor, depth + 1, terms);
        let constant = || value.operand(1).as_int();
        match value.opcode().filter(|_| depth < 8 && self.shape(value) != Shape::Uniform) {
            Some(opcode) if matches!(opcode, Opcode::LLVMAdd | Opcode::LLVMSub) || value.is_disjoint_or() => {
                descend(0, factor);
                descend(1, if opcode == Opcode::LLVMSub { factor.wrapping_neg() } else { factor });
            }
            Some(Opcode::LLVMMul) if let Some(by) = constant() => descend(0, factor.wrapping_mul(by)),
            Some(Opcode::LLVMShl) if let Some(count @ 0..63) = constant() => {
                descend(0, factor.wrapping_mul(1 << count))
            }
            _ => terms.push((value, factor)),
        }
    }

    /// All lanes of an index, at 32 or 64 bits.
    pub(super) fn index_vector(&self, index: Index) -> Value {
        let bits = if index.ty == IndexType::Wide { 64 } else { 32 };
        self.builder.resize(self.vector(index.value), bits, index.ty == IndexType::Signed32)
    }

    fn widen(&self, index: Index, value: Value) -> Value {
        self.builder.resize(value, 64, index.ty == IndexType::Signed32)
    }

    /// The number of offsets at which `bytes` fit into `size`.
    pub(super) fn room(&self, size: Value, bytes: u64) -> Value {
        self.builder.apply("llvm.usub.sat", &[size, self.builder.i64(bytes as i64 - 1)])
    }

    /// Compares an emitted offset in whole elements if it can, which leaves the scaling to the access's instruction.
    fn is_below(&self, offset: Value, room: Value) -> Value {
        let builder = self.builder;
        let is_extended = |it: Value| it.is_a(Opcode::LLVMSExt) || it.is_a(Opcode::LLVMZExt);
        let is_scaled = offset.is_a(Opcode::LLVMMul)
            && is_extended(offset.operand(0))
            && offset.operand(0).operand(0).ty().bits() <= 32;
        match is_scaled.then(|| offset.operand(1).as_int()).flatten() {
            Some(scale @ (2 | 4 | 8)) => builder.ult(offset.operand(0), self.elements_within(room, scale)),
            _ => builder.ult(offset, room),
        }
    }

    /// The number of multiples of `scale` below `room`.
    pub(super) fn elements_within(&self, room: Value, scale: i64) -> Value {
        self.builder.udiv(self.builder.add(room, self.builder.i64(scale - 1)), self.builder.i64(scale))
    }

    /// Goes on if `bytes` at one offset are in bounds.
    pub(super) fn check_one(&self, bounds: Bounds, offset: Value, bytes: u64, otherwise: Block) {
        if self.plan.spec.safety != Safety::Off && !bounds.is_proved {
            self.expect(self.is_below(offset, self.room(bounds.size, bytes)), otherwise);
        }
    }

    /// Goes on if the lanes, active or not, are evenly spaced, and `bytes` from the lowest of them are in bounds.
    /// Returns the lowest offset. Even unchecked code needs this, as it is what lets inactive lanes be read.
    pub(super) fn check_run(&self, bounds: Bounds, common: Value, index: Index, bytes: u64, otherwise: Block) -> Value {
        let builder = self.builder;
        let stride = index.stride.expect("a stride");
        let first = if index.is_exact {
            self.scalar(index.value)
        } else {
            let indices = self.index_vector(index);
            let first = builder.member(indices, 0);
            let even = builder.new_block("");
            let is_even = self.all(self.to_mask(builder.eq(indices, self.counting(first, stride))));
            builder.branch(is_even, even, otherwise).set_branch_weights(16, 1);
            builder.at_end(even);
            first
        };

        let reach = self.reach(stride);
        let first = self.widen(index, first);
        let lowest = builder.add(
            builder.mul(first, builder.i64(index.scale)),
            builder.add(common, builder.i64(reach.min(0) * index.scale)),
        );
        let lowest =
            if lowest.is_a(Opcode::LLVMAdd) && lowest.operand(1).is_zero() { lowest.operand(0) } else { lowest };
        if bounds.is_proved {
            return lowest;
        }
        let mut room = self.room(bounds.size, bytes);
        let range = match index.ty {
            IndexType::Signed32 => Some((i64::from(i32::MIN), i64::from(i32::MAX))),
            IndexType::Unsigned32 => Some((0, i64::from(u32::MAX))),
            IndexType::Wide => None,
        };
        // The last lane's index must not have wrapped.
        match (range.filter(|_| reach != 0), common.as_int()) {
            (None, _) => {}
            (Some((_, highest)), Some(common)) if reach > 0 && common.unsigned_abs() < 1 << 60 => {
                let limit = (common + (highest - reach) * index.scale + 1).max(0);
                room = builder.apply("llvm.umin", &[room, builder.i64(limit)]);
            }
            (Some((least, highest)), _) => {
                let last = builder.add(first, builder.i64(reach - least));
                self.expect(builder.ule(last, builder.i64(highest - least)), otherwise);
            }
        }
        self.expect(self.is_below(lowest, room), otherwise);
        lowest
    }

    /// Goes on if `bytes` at each active lane's offset are in bounds. An inactive lane gets a pointer that is so too.
    pub(super) fn check_lanes(&self, bounds: Bounds, address: &Address, bytes: u64, otherwise: Block) -> LanePointers {
        let builder = self.builder;
        let Some(index) = address.index else {
            self.check_one(bounds, address.common, bytes, otherwise);
            let indices = self.context.int(32).vector(self.lanes).zero();
            return LanePointers { base: builder.offset(bounds.start, address.common), indices, scale: 1 };
        };
        let (indices, scale) = (self.index_vector(index), index.scale as u64);
        if bounds.is_proved {
            return LanePointers { base: builder.offset(bounds.start, address.common), indices, scale };
        }
        // Unchecked code still needs a place for inactive lanes. The first element is one, if an active lane has any.
        let starts_at_first =
            index.ty != IndexType::Wide && address.common.as_int().is_some_and(|it| (0..index.scale).contains(&it));
        if self.plan.spec.safety == Safety::Off && starts_at_first {
            let indices = self.blend(self.mask, indices, indices.ty().zero());
            return LanePointers { base: builder.offset(bounds.start, address.common), indices, scale };
        }
        if self.plan.spec.safety == Safety::Off && self.all_active() {
            // Adding 2^31 makes a signed index an unsigned one.
            let bias = if index.ty == IndexType::Signed32 { i64::from(i32::MIN) } else { 0 };
            let base = builder.offset(bounds.start, builder.add(address.common, builder.i64(bias * index.scale)));
            return LanePointers { base, indices: builder.xor(indices, indices.ty().int(bias)), scale };
        }

        let (pointers, count) = match self.rebase(address.common, index) {
            Some((skipped, remainder)) => {
                let room = builder.apply("llvm.usub.sat", &[self.room(bounds.size, bytes), remainder]);
                let count = self.elements_within(room, index.scale);
                let count = builder.apply("llvm.umin", &[count, builder.i64(NARROW_RANGE)]);
                let is_near =
                    builder.ult(builder.add(skipped, builder.i64(NARROW_RANGE)), builder.i64(2 * NARROW_RANGE));
                let count = builder.resize(builder.select(is_near, count, builder.i64(0)), 32, false);
                let mut moved = builder.add(indices, self.splat(builder.resize(skipped, 32, false)));
                if index.ty == IndexType::Unsigned32 && !skipped.is_zero() {
                    moved = builder.or(moved, builder.and(indices, indices.ty().int(i32::MIN.into())));
                }
                (LanePointers { base: builder.offset(bounds.start, remainder), indices: moved, scale }, count)
            }
            None => {
                let scaled = builder.mul(self.widen(index, indices), self.splat(builder.i64(index.scale)));
                let indices = builder.add(scaled, self.splat(address.common));
                (LanePointers { base: bounds.start, indices, scale: 1 }, self.room(bounds.size, bytes))
            }
        };
        let indices = self.blend(self.mask, pointers.indices, pointers.indices.ty().zero());
        self.expect(self.all_below(indices, count), otherwise);
        LanePointers { indices, ..pointers }
    }

    /// Splits the common offset into whole elements and a remainder, where that keeps the indices at 32 bits cheaply.
    fn rebase(&self, common: Value, index: Index) -> Option<(Value, Value)> {
        let builder = self.builder;
        if index.ty == IndexType::Wide {
            return None;
        }
        if let Some(common) = common.as_int() {
            return Some((builder.i64(common.div_euclid(index.scale)), builder.i64(common.rem_euclid(index.scale))));
        }
        (index.scale as u64).is_power_of_two().then(|| {
            let elements = builder.binary(Opcode::LLVMAShr, common, builder.i64(index.scale.trailing_zeros().into()));
            (elements, builder.and(common, builder.i64(index.scale - 1)))
        })
    }
}
