//! Integers that move by a fixed step in each iteration of a loop, and by a fixed stride from lane to lane.
//!
//! Sums and products are exact, since they wrap as the kernel's own do. An extension is exact only while its operand
//! does not wrap, which whoever uses a [`Progression`] must test.

use super::order::Order;
use super::shape::{Shape, Shapes};
use crate::compiler::llvm::{IntPredicate, Opcode, Value};
use std::ops::Range;

const MOST_DEPTH: u32 = 12;
/// Keeps a stride times the lanes far from overflow.
const LARGEST_STRIDE: u64 = 1 << 24;

pub struct Progression {
    pub term: Term,
    /// From one lane to the next.
    pub stride: i64,
    /// From one iteration to the next, if that is a constant.
    pub step: Option<i64>,
}

pub enum Term {
    /// A uniform or affine value from before the loop.
    Fixed(Value),
    /// A phi of the header, with its first value and what each iteration adds.
    Counter(Box<Progression>, Box<Progression>),
    Sum(Box<Progression>, Box<Progression>),
    /// The factor is uniform and does not move.
    Product(Box<Progression>, Box<Progression>),
    Resized {
        operand: Box<Progression>,
        bits: u32,
        is_signed: bool,
    },
}

/// The loop goes on only while `counter`, which has a constant step, stands in this relation to `limit`.
pub struct CountedExit {
    pub counter: Progression,
    pub relation: IntPredicate,
    pub limit: Progression,
}

impl CountedExit {
    /// Whether the counter moves towards the limit, so that the relation holds without a gap until it gets there.
    pub fn approaches_limit(&self) -> bool {
        use IntPredicate::*;
        match self.relation {
            LLVMIntNE => true,
            LLVMIntEQ => false,
            LLVMIntSLT | LLVMIntSLE | LLVMIntULT | LLVMIntULE => self.counter.step > Some(0),
            LLVMIntSGT | LLVMIntSGE | LLVMIntUGT | LLVMIntUGE => self.counter.step < Some(0),
        }
    }
}

pub struct Loop<'a> {
    pub order: &'a Order,
    pub shapes: &'a Shapes,
    pub nodes: Range<usize>,
}

impl Loop<'_> {
    pub fn progression(&self, value: Value) -> Option<Progression> {
        self.follow(value, 0)
    }

    /// An exit that every iteration passes, and that all lanes take at once.
    pub fn counted_exit(&self) -> Option<CountedExit> {
        [self.order.latch(&self.nodes), self.nodes.start].into_iter().find_map(|node| self.exit_at(node))
    }

    fn exit_at(&self, node: usize) -> Option<CountedExit> {
        let node = &self.order.nodes[node];
        let test = node.block?.terminator().condition().filter(|it| it.is_a(Opcode::LLVMICmp))?;
        let relation = match [0, 1].map(|edge| self.nodes.contains(&node.successors[edge])) {
            [true, false] => test.int_predicate(),
            [false, true] => negated(test.int_predicate()),
            _ => return None,
        };
        let (left, right) = (self.progression(test.operand(0))?, self.progression(test.operand(1))?);
        let exit = match left.is_still() {
            false => CountedExit { counter: left, relation, limit: right },
            true => CountedExit { counter: right, relation: mirrored(relation), limit: left },
        };
        let moves = exit.counter.step.is_some_and(|step| (1..=LARGEST_STRIDE).contains(&step.unsigned_abs()));
        (moves && exit.counter.stride == 0 && exit.limit.is_still()).then_some(exit)
    }

    fn follow(&self, value: Value, depth: u32) -> Option<Progression> {
        use Opcode::*;
        if depth > MOST_DEPTH || !value.ty().is_int() || !matches!(value.ty().bits(), 32 | 64) {
            return None;
        }
        let is_inside = self.order.node_of(value).is_some_and(|node| self.nodes.contains(&node));
        if !is_inside && self.shapes.of(value).is_exact() {
            return Progression::fixed(value, self.shapes.of(value));
        }
        let operand = |index| self.follow(value.operand(index), depth + 1);
        let constant = |number| Progression::fixed(value.ty().int(number), Shape::Uniform);
        match value.opcode()? {
            _ if self.order.is_carried(&self.nodes, value) => self.counter(value, depth),
            opcode if opcode == LLVMAdd || value.is_disjoint_or() => operand(0)?.plus(operand(1)?),
            LLVMSub => operand(0)?.plus(operand(1)?.times(constant(-1)?)?),
            LLVMMul => match (operand(0)?, operand(1)?) {
                (left, right) if right.is_still() => left.times(right),
                (left, right) => right.times(left),
            },
            LLVMShl => operand(0)?.times(constant(1 << value.operand(1).as_int().filter(|it| (0..31).contains(it))?)?),
            opcode @ (LLVMSExt | LLVMZExt | LLVMTrunc) => {
                let operand = Box::new(operand(0)?);
                let (stride, step) = (operand.stride, operand.step);
                let term = Term::Resized { operand, bits: value.ty().bits(), is_signed: opcode == LLVMSExt };
                Progression::new(term, stride, step)
            }
            _ => None,
        }
    }

    fn counter(&self, phi: Value, depth: u32) -> Option<Progression> {
        let mut edges = phi.incoming();
        edges.sort_by_key(|(_, from)| self.order.node_of(from.terminator()));
        let [(first, _), (next, _)] = edges[..] else { return None };
        let added = match next.opcode().filter(|&it| it == Opcode::LLVMAdd).map(|_| next.operands())?[..] {
            [left, right] if left == phi => right,
            [left, right] if right == phi => left,
            _ => return None,
        };
        let first = self.follow(first, depth + 1)?;
        let added = self.follow(added, depth + 1).filter(Progression::is_still)?;
        let (stride, step) = (first.stride, added.constant());
        Progression::new(Term::Counter(Box::new(first), Box::new(added)), stride, step)
    }
}

impl Progression {
    /// A large step counts as unknown, since it may have wrapped at 32 bits.
    fn new(term: Term, stride: i64, step: Option<i64>) -> Option<Progression> {
        let step = step.filter(|step| step.unsigned_abs() <= LARGEST_STRIDE);
        (stride.unsigned_abs() <= LARGEST_STRIDE).then_some(Progression { term, stride, step })
    }

    fn fixed(value: Value, shape: Shape) -> Option<Progression> {
        Progression::new(Term::Fixed(value), shape.stride()?, Some(0))
    }

    /// Whether it is the same in every lane and iteration.
    pub fn is_still(&self) -> bool {
        (self.stride, self.step) == (0, Some(0))
    }

    /// A 32-bit index, whether it is extended with its sign, and the positive constant that it is then multiplied by.
    pub fn as_scaled_index(&self) -> Option<(&Progression, bool, i64)> {
        match &self.term {
            Term::Resized { operand, bits: 64, is_signed } => Some((operand, *is_signed, 1)),
            Term::Product(operand, factor) => {
                let (index, is_signed, scale) = operand.as_scaled_index()?;
                let scale = scale.checked_mul(factor.constant()?).filter(|it| (1..=LARGEST_STRIDE as i64).contains(it));
                Some((index, is_signed, scale?))
            }
            _ => None,
        }
    }

    fn constant(&self) -> Option<i64> {
        if let Term::Fixed(value) = self.term { value.as_int() } else { None }
    }

    fn plus(self, other: Progression) -> Option<Progression> {
        let (stride, step) = (self.stride + other.stride, self.step.zip(other.step).map(|(left, right)| left + right));
        Progression::new(Term::Sum(Box::new(self), Box::new(other)), stride, step)
    }

    fn times(self, factor: Progression) -> Option<Progression> {
        let scaled = |amount: i64| if amount == 0 { Some(0) } else { amount.checked_mul(factor.constant()?) };
        let (stride, step) = (scaled(self.stride).filter(|_| factor.is_still())?, self.step.and_then(scaled));
        Progression::new(Term::Product(Box::new(self), Box::new(factor)), stride, step)
    }
}

fn negated(relation: IntPredicate) -> IntPredicate {
    use IntPredicate::*;
    counterpart(
        relation,
        [
            [LLVMIntEQ, LLVMIntNE],
            [LLVMIntSLT, LLVMIntSGE],
            [LLVMIntSLE, LLVMIntSGT],
            [LLVMIntULT, LLVMIntUGE],
            [LLVMIntULE, LLVMIntUGT],
        ],
    )
}

fn mirrored(relation: IntPredicate) -> IntPredicate {
    use IntPredicate::*;
    counterpart(
        relation,
        [[LLVMIntSLT, LLVMIntSGT], [LLVMIntSLE, LLVMIntSGE], [LLVMIntULT, LLVMIntUGT], [LLVMIntULE, LLVMIntUGE]],
    )
}

fn counterpart<const N: usize>(relation: IntPredicate, pairs: [[IntPredicate; 2]; N]) -> IntPredicate {
    let pair = pairs.into_iter().find(|pair| pair.contains(&relation));
    pair.map_or(relation, |[one, other]| if one == relation { other } else { one })
}
