//! Operations on vectors of lanes, and on masks.

use crate::compiler::llvm::{Builder, Type, Value};
use crate::compiler::plan::LanePlan;
use crate::compiler::target::Target;

#[derive(Clone, Copy)]
pub struct Simd<'a> {
    pub builder: &'a Builder<'a>,
    pub lanes: u64,
    pub mask_type: Type,
    /// The width of one machine vector.
    pub register_bits: u64,
    has_mask_to_bits: bool,
}

/// Vectors.
impl<'a> Simd<'a> {
    pub fn new(builder: &'a Builder<'a>, plan: &LanePlan, target: &Target) -> Simd<'a> {
        let mask_type = builder.context().int(plan.mask_bits).vector(plan.count);
        Simd {
            builder,
            lanes: plan.count,
            mask_type,
            register_bits: target.vector_bits,
            has_mask_to_bits: target.has_mask_to_bits,
        }
    }

    pub fn splat(self, scalar: Value) -> Value {
        self.builder.splat(scalar, self.lanes)
    }

    /// `first`, `first + stride` and so on.
    pub fn counting(self, first: Value, stride: i64) -> Value {
        let steps: Vec<Value> = (0..self.lanes as i64).map(|lane| first.ty().int(lane.wrapping_mul(stride))).collect();
        self.builder.add(self.splat(first), Value::constant_vector(&steps))
    }

    /// From the first lane to the last.
    pub fn span(self, stride: i64) -> i64 {
        stride * (self.lanes as i64 - 1)
    }

    /// Joins vectors of one length. The result may have further elements.
    pub fn concatenate(self, mut vectors: Vec<Value>) -> Value {
        while vectors.len() > 1 {
            let join =
                |pair: &[Value]| self.builder.shuffle(pair[0], pair[pair.len() - 1], 0..2 * pair[0].ty().count());
            vectors = vectors.chunks(2).map(join).collect();
        }
        vectors[0]
    }

    /// By one general shuffle: the components of the first lane, then those of the second, and so on.
    pub fn interleave(self, components: &[Value]) -> Value {
        let count = components.len() as u64;
        let picks = (0..self.lanes).flat_map(|lane| (0..count).map(move |component| component * self.lanes + lane));
        if count == 1 { components[0] } else { self.builder.pick(self.concatenate(components.to_vec()), picks) }
    }

    /// The reverse. `first_of` tells where in `all` a lane's components start.
    pub fn deinterleave(self, all: Value, components: u64, first_of: impl Fn(u64) -> u64) -> Vec<Value> {
        let vector = |component| self.builder.pick(all, (0..self.lanes).map(|lane| first_of(lane) + component));
        (0..components).map(vector).collect()
    }

    /// Each lane's element in all places of a pack.
    pub fn repeat_each(self, vector: Value, size: u64) -> Value {
        if size == 1 { vector } else { self.builder.pick(vector, (0..self.lanes * size).map(|place| place / size)) }
    }

    /// Repeats a pack that may hold only one lane.
    pub fn in_all_lanes(self, pack: Value, size: u64) -> Value {
        let places = self.lanes * size;
        if pack.ty().count() == places { pack } else { self.builder.pick(pack, (0..places).map(|place| place % size)) }
    }

    /// Combines all elements, in no particular order.
    pub fn reduce(self, vector: Value, combine: impl Fn(Value, Value) -> Value) -> Value {
        self.builder.member(self.fold_halves(vector, 1, combine), 0)
    }

    /// Combines the halves of a vector until `count` elements remain.
    fn fold_halves(self, mut vector: Value, count: u64, combine: impl Fn(Value, Value) -> Value) -> Value {
        while vector.ty().count() > count {
            let half = vector.ty().count() / 2;
            vector = combine(self.builder.pick(vector, 0..half), self.builder.pick(vector, half..2 * half));
        }
        vector
    }

    /// Whether all lanes are below a scalar, without sign.
    pub fn all_below(self, vector: Value, limit: Value) -> Value {
        let builder = self.builder;
        // Not every target has a maximum of wider integers.
        let count = if vector.ty().bits() == 32 { self.register_bits / 32 } else { self.lanes };
        let highest = self.fold_halves(vector, count, |low, high| builder.apply("llvm.umax", &[low, high]));
        self.all(self.mask_of(builder.ult(highest, builder.splat(limit, highest.ty().count()))))
    }
}

/// Masks.
impl Simd<'_> {
    pub fn full_mask(self) -> Value {
        self.mask_type.int(-1)
    }

    /// From a vector of `i1`.
    pub fn mask_of(self, truths: Value) -> Value {
        self.builder.resize(truths, self.mask_type.bits(), true)
    }

    pub fn truths(self, mask: Value) -> Value {
        if mask.ty().bits() == 1 { mask } else { self.builder.slt(mask, mask.ty().zero()) }
    }

    /// The mask for a vector, or for a pack.
    pub fn mask_for(self, mask: Value, vector: Value) -> Value {
        self.repeat_each(mask, vector.ty().count() / self.lanes)
    }

    /// `chosen` in the lanes of `mask`, and `other` elsewhere. They may be packs.
    pub fn blend(self, mask: Value, chosen: Value, other: Value) -> Value {
        match self.mask_for(mask, chosen) {
            _ if mask == self.full_mask() => chosen,
            // LLVM can't see that a mask from another block has all its bits equal.
            mask if other.is_zero() && chosen.ty() == mask.ty() => self.builder.and(mask, chosen),
            mask => self.builder.select(self.truths(mask), chosen, other),
        }
    }

    /// An `i64` with one bit for each lane.
    pub fn bits(self, mask: Value) -> Value {
        let bits = self.builder.bitcast(self.truths(mask), self.builder.context().int(mask.ty().count() as u32));
        self.builder.resize(bits, 64, false)
    }

    pub fn any(self, mask: Value) -> Value {
        let folded = self.fold_halves(mask, self.lanes_per_mask_register(), |low, high| self.builder.or(low, high));
        match self.reduces_masks() {
            true => self.truth_of("llvm.vector.reduce.umax", folded),
            false => self.builder.ne(self.bits(folded), self.builder.i64(0)),
        }
    }

    pub fn all(self, mask: Value) -> Value {
        let folded = self.fold_halves(mask, self.lanes_per_mask_register(), |low, high| self.builder.and(low, high));
        let every_bit = self.builder.i64((u64::MAX >> (64 - folded.ty().count())) as i64);
        match self.reduces_masks() {
            true => self.truth_of("llvm.vector.reduce.umin", folded),
            false => self.builder.eq(self.bits(folded), every_bit),
        }
    }

    /// Whether a maximum or minimum across a register is the short way to test a mask.
    fn reduces_masks(self) -> bool {
        !self.has_mask_to_bits && self.mask_type.bits() > 1
    }

    fn truth_of(self, reduction: &str, mask: Value) -> Value {
        // No instruction reduces elements of 64 bits, and all bits of an element are equal anyway.
        let element = self.builder.context().int(mask.ty().bits().min(32));
        let pieces = element.vector(mask.ty().count() * u64::from(mask.ty().bits() / element.bits()));
        let reduced = self.builder.intrinsic(reduction, element, &[self.builder.bitcast(mask, pieces)]);
        self.builder.ne(reduced, element.zero())
    }

    fn lanes_per_mask_register(self) -> u64 {
        self.register_bits / u64::from(self.mask_type.bits().max(32))
    }
}
