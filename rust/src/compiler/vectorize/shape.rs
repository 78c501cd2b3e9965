//! How each value differs between neighbouring lanes.
//!
//! [`Shape::Uniform`] and [`Shape::Affine`] are facts about the active lanes. [`Shape::Likely`] is a guess, which
//! only ever picks what to test at run time.

use super::bets::Bet;
use super::flow::Flow;
use super::order::Order;
use crate::abi::{AccessKind, Geometry, Space};
use crate::compiler::legalize::{Access, Id, Op};
use crate::compiler::llvm::{Opcode, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Bits below this one are taken to differ within a vector, and the rest not.
pub const LANE_BITS: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Uniform,
    /// Each lane has the one before plus this stride, which is not 0, wrapping around.
    Affine(i64),
    /// Most vectors have this stride, which may be 0.
    Likely(i64),
    Varying,
}

use Shape::*;

impl Shape {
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

    fn guessed(self) -> Shape {
        self.stride().map_or(Varying, Likely)
    }

    fn with_stride(stride: Option<i64>, is_exact: bool, bits: u32) -> Shape {
        let unused = 64u32.saturating_sub(bits);
        match stride.filter(|_| (8..=64).contains(&bits)).map(|stride| stride << unused >> unused) {
            None => Varying,
            Some(stride) if !is_exact => Likely(stride),
            Some(0) => Uniform,
            Some(stride) => Affine(stride),
        }
    }

    /// The shape of a value that is one or the other in all lanes.
    fn either(self, other: Shape) -> Shape {
        match (self, other) {
            _ if self == other => self,
            (Uniform, other) | (other, Uniform) => other.guessed(),
            _ if self.stride() == other.stride() => self.guessed(),
            _ => Varying,
        }
    }

    /// The shape of a value that each lane picks for itself: an index is usually left as it is.
    fn picked_by_lane(self) -> Shape {
        if self.stride() == Some(0) { Varying } else { self.guessed() }
    }
}

#[derive(Default)]
pub struct Shapes {
    /// The ids that count along the lanes; `None` on one lane.
    lane_ids: Option<[Id; 2]>,
    known: FxHashMap<Value, Shape>,
    /// The instructions on which a bet may be placed. Each branch among them has a rare side.
    open_to_bets: FxHashSet<Value>,
}

impl Shapes {
    pub fn across_lanes(geometry: Geometry) -> Shapes {
        Shapes {
            lane_ids: Some([Id::Global, Id::Position].map(|id| id(geometry.dimensions()[0]))),
            ..Shapes::default()
        }
    }

    pub fn on_one_lane() -> Shapes {
        Shapes::default()
    }

    /// These values differ in each lane, and no others.
    pub fn varying(values: Vec<Value>) -> Shapes {
        Shapes { known: values.into_iter().map(|value| (value, Varying)).collect(), ..Shapes::default() }
    }

    /// Shapes that are still to be propagated, along the same lanes.
    pub fn betting_on(&self, open_to_bets: FxHashSet<Value>) -> Shapes {
        Shapes { lane_ids: self.lane_ids, open_to_bets, ..Shapes::default() }
    }

    pub fn is_one_lane(&self) -> bool {
        self.lane_ids.is_none()
    }

    /// Whether a branch is taken to be uniform, by a bet that no lane goes to its rare side.
    pub fn bets_against(&self, branch: Value) -> bool {
        self.open_to_bets.contains(&branch)
    }

    /// The bet that an instruction's shape rests on, which its code must test.
    pub fn bet(&self, instruction: Value) -> Option<Bet> {
        self.open_to_bets.contains(&instruction).then(|| Bet::on(instruction, |operand| self.of(operand)))?
    }

    pub fn of(&self, value: Value) -> Shape {
        self.known.get(&value).copied().unwrap_or(Uniform)
    }

    /// Shapes only ever get less exact, so this ends.
    pub fn propagate(&mut self, order: &Order, flow: &Flow) {
        let mut changed = self.lane_ids.is_some();
        while std::mem::take(&mut changed) {
            for (node, block) in order.nodes.iter().enumerate().filter_map(|(index, it)| Some((index, it.block?))) {
                for instruction in block.instructions().into_iter().filter(|it| !it.ty().is_void()) {
                    let shape = match instruction.is_a(Opcode::LLVMPHI) {
                        true => self.of_phi(instruction, flow.is_blended(order, node)),
                        false => self.derive(instruction),
                    };
                    let shape = self.known.get(&instruction).map_or(shape, |earlier| earlier.either(shape));
                    changed |= self.known.insert(instruction, shape) != Some(shape);
                }
            }
        }
    }

    fn of_phi(&self, phi: Value, is_blended: bool) -> Shape {
        let reached = phi.operands().into_iter().filter(|it| it.is_constant() || self.known.contains_key(it));
        let shape = reached.map(|it| self.of(it)).reduce(Shape::either).unwrap_or(Varying);
        if is_blended { shape.picked_by_lane() } else { shape }
    }

    fn derive(&self, instruction: Value) -> Shape {
        if let Some(bet) = self.bet(instruction) {
            return bet.shape;
        }
        let operands: Vec<Shape> = instruction.operands().into_iter().map(|it| self.of(it)).collect();
        match Op::of(instruction) {
            Some(Op::Id) if self.lane_ids.is_some_and(|ids| ids.contains(&Id::of(instruction))) => return Affine(1),
            Some(Op::RuntimeCall | Op::Access(AccessKind::Atomic(_))) => return Varying,
            Some(Op::Access(_)) if Access::of(instruction).is_some_and(|it| it.space == Space::Private) => {
                return Varying;
            }
            _ => {}
        }
        if operands.iter().all(|&shape| shape == Uniform) {
            Uniform
        } else if operands.iter().all(|shape| shape.stride() == Some(0)) {
            Likely(0)
        } else if instruction.ty().is_int() {
            self.of_integer(instruction, &operands)
        } else {
            Varying
        }
    }

    fn of_integer(&self, instruction: Value, operands: &[Shape]) -> Shape {
        use Opcode::*;
        let bits = instruction.ty().bits();
        let is_exact = operands.iter().all(|shape| shape.is_exact());
        let strides = || operands[0].stride().zip(operands[1].stride());
        let constant = || instruction.operand(1).as_int();
        let scaled = |factor: Option<i64>| {
            Shape::with_stride(
                operands[0].stride().zip(factor).map(|(s, factor)| s.wrapping_mul(factor)),
                is_exact,
                bits,
            )
        };
        let sum =
            |is_exact| Shape::with_stride(strides().map(|(left, right)| left.wrapping_add(right)), is_exact, bits);
        // The shape of the operand that counts along the lanes, where the other is the same in all.
        let counter = || strides().filter(|&(left, right)| left == 0 || right == 0).map_or(Varying, |_| sum(false));
        let if_counter = |guess: Shape| if matches!(strides(), Some((_, 0))) { guess } else { Varying };
        let is_small = |limit: i64| constant().is_some_and(|value| (0..limit).contains(&value));

        match instruction.opcode().expect("an instruction") {
            LLVMAdd => sum(is_exact),
            LLVMOr if instruction.is_disjoint_or() => sum(is_exact),
            LLVMSub => Shape::with_stride(strides().map(|(left, right)| left.wrapping_sub(right)), is_exact, bits),
            LLVMMul => scaled(constant()),
            LLVMShl => {
                scaled(constant().filter(|count| (0..bits.min(63).into()).contains(count)).map(|count| 1 << count))
            }
            LLVMTrunc | LLVMFreeze => scaled(Some(1)),
            // An id is too small to wrap within a vector.
            LLVMZExt | LLVMSExt if Op::of(instruction.operand(0)) == Some(Op::Id) => scaled(Some(1)),
            LLVMZExt | LLVMSExt => Shape::with_stride(operands[0].stride(), false, bits),
            LLVMSelect if operands[0] == Uniform => operands[1].either(operands[2]),
            LLVMSelect => match operands[1].either(operands[2]) {
                // Mirrored at an edge.
                Varying if operands[1..].iter().all(|it| matches!(it.stride(), Some(1 | -1))) => Likely(1),
                shape => shape.picked_by_lane(),
            },
            LLVMURem | LLVMSRem if !is_small(1 << LANE_BITS) => if_counter(counter()),
            LLVMUDiv | LLVMSDiv if !is_small(1 << LANE_BITS) => if_counter(Likely(0)),
            LLVMLShr | LLVMAShr if !is_small(LANE_BITS.into()) => if_counter(Likely(0)),
            LLVMAnd => match constant() {
                Some(mask) if mask.trailing_zeros() >= LANE_BITS => if_counter(Likely(0)),
                Some(mask) if (mask | mask.wrapping_sub(1)).trailing_ones() < LANE_BITS => Varying,
                _ => counter(),
            },
            LLVMOr | LLVMXor if constant() == Some(-1) => {
                Shape::with_stride(operands[0].stride().map(i64::wrapping_neg), false, bits)
            }
            LLVMOr | LLVMXor if !is_small(1 << LANE_BITS) => counter(),
            LLVMCall => match instruction.intrinsic().as_deref() {
                Some("llvm.smin" | "llvm.smax" | "llvm.umin" | "llvm.umax") => {
                    operands[0].either(operands[1]).guessed()
                }
                Some("llvm.abs" | "llvm.usub.sat") => if_counter(counter()),
                _ => Varying,
            },
            _ => Varying,
        }
    }
}
