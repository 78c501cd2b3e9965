//! The lattice of the uniformity analysis: how a value differs between neighbouring lanes.
//!
//! [`Shape::Uniform`] and [`Shape::Affine`] are facts about the active lanes. [`Shape::Likely`] is a guess, which only
//! ever picks what to test at run time.

use crate::compiler::ir::Value;
use cranelift_entity::SecondaryMap;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// All lanes have one value.
    Uniform,
    /// Each lane has the one before plus this stride, which is not 0, wrapping around.
    Affine(i64),
    /// Most vectors have this stride, which may be 0.
    Likely(i64),
    Varying,
}

use Shape::*;

impl Shape {
    /// For an integer of `bits`, at which the stride wraps too.
    pub fn with_stride(stride: Option<i64>, is_exact: bool, bits: u32) -> Shape {
        let unused = 64u32.saturating_sub(bits);
        match stride.filter(|_| (8..=64).contains(&bits)).map(|stride| stride << unused >> unused) {
            None => Varying,
            Some(stride) if !is_exact => Likely(stride),
            Some(0) => Uniform,
            Some(stride) => Affine(stride),
        }
    }

    pub fn stride(self) -> Option<i64> {
        match self {
            Uniform => Some(0),
            Affine(stride) | Likely(stride) => Some(stride),
            Varying => None,
        }
    }

    /// Whether the first lane's value stands for all.
    pub fn is_exact(self) -> bool {
        matches!(self, Uniform | Affine(_))
    }

    /// The same stride, as a guess.
    pub fn guessed(self) -> Shape {
        self.stride().map_or(Varying, Likely)
    }

    /// The shape of a value that is one or the other in all lanes.
    pub fn join(self, other: Shape) -> Shape {
        match (self, other) {
            _ if self == other => self,
            (Uniform, other) | (other, Uniform) => other.guessed(),
            _ if self.stride() == other.stride() => self.guessed(),
            _ => Varying,
        }
    }

    /// The shape of a value that each lane picks for itself. An index, as in a clamp, is usually left as it is.
    pub fn picked_by_lane(self) -> Shape {
        if self.stride() == Some(0) { Varying } else { self.guessed() }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Uniform => write!(out, "uniform"),
            Affine(stride) => write!(out, "stride {stride}"),
            Likely(stride) => write!(out, "likely stride {stride}"),
            Varying => write!(out, "varying"),
        }
    }
}

/// A shape for each value. One that has none yet counts as uniform, as all do on one lane.
#[derive(Clone, Debug, Default)]
pub struct Shapes(SecondaryMap<Value, Option<Shape>>);

impl Shapes {
    /// These values differ in each lane, and no others.
    pub fn varying(values: &[Value]) -> Shapes {
        let mut shapes = Shapes::default();
        values.iter().for_each(|&value| shapes.0[value] = Some(Varying));
        shapes
    }

    pub fn of(&self, value: Value) -> Shape {
        self.0[value].unwrap_or(Uniform)
    }

    pub fn is_uniform(&self, value: Value) -> bool {
        self.of(value) == Uniform
    }

    pub(super) fn is_known(&self, value: Value) -> bool {
        self.0[value].is_some()
    }

    /// Joins a shape into the value's. Returns whether that has changed.
    pub(super) fn widen(&mut self, value: Value, shape: Shape) -> bool {
        let joined = Some(self.0[value].map_or(shape, |earlier| earlier.join(shape)));
        std::mem::replace(&mut self.0[value], joined) != joined
    }
}
