//! Whether two accesses of one work-item can touch the same byte.

use super::affine::{AffineForm, Term};
use crate::abi::{FIRST_ARGUMENT_OBJECT, Space};
use crate::compiler::ir::{Access, Function, Value};
use std::ops::Range;

/// Two offsets whose displacements are smaller and differ can't be equal, even if a 32-bit index wraps.
const MAX_DISPLACEMENT: u64 = 1 << 30;

#[derive(Clone, Copy)]
pub struct Aliasing<'a> {
    pub function: &'a Function,
    /// No two of the launch's buffers overlap.
    pub distinct_buffers: bool,
}

impl Aliasing<'_> {
    /// By their objects alone, so the answer holds between iterations and between work-items too.
    pub fn may_alias(self, one: &Access, other: &Access) -> bool {
        let traced = |access| self.function.known_object(access).filter(|&index| index >= FIRST_ARGUMENT_OBJECT);
        let differ = matches!((traced(one), traced(other)), (Some(left), Some(right)) if left != right);
        !differ || (!self.distinct_buffers && one.space == Space::Global && other.space == Space::Global)
    }

    /// By their offsets too. The answer holds for as long as the values that both are computed from stay the same.
    pub fn may_overlap(self, one: &Access, other: &Access) -> bool {
        let are_apart = || Some(Footprint::of(self.function, one)?.is_beside(&Footprint::of(self.function, other)?));
        self.may_alias(one, other) && are_apart() != Some(true)
    }
}

/// The bytes of an access, as constant displacements from a base.
#[derive(Clone)]
pub struct Footprint {
    object: Value,
    base: Vec<Term>,
    pub bytes: Range<i64>,
}

impl Footprint {
    pub fn of(function: &Function, access: &Access) -> Option<Footprint> {
        let AffineForm { terms: base, constant: start } = AffineForm::without_overflow(function, access.offset);
        let footprint = || Footprint { object: access.object, base, bytes: start..start + access.bytes() as i64 };
        (start.unsigned_abs() < MAX_DISPLACEMENT).then(footprint)
    }

    pub fn has_base_of(&self, other: &Footprint) -> bool {
        self.object == other.object && self.base == other.base
    }

    /// Whether the two have one base, and no byte in common.
    pub fn is_beside(&self, other: &Footprint) -> bool {
        self.has_base_of(other) && (self.bytes.end <= other.bytes.start || other.bytes.end <= self.bytes.start)
    }
}
