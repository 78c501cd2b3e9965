//! Add-recurrences: integers that move by a fixed step in each iteration of a loop, and by a fixed stride from lane to
//! lane.
//!
//! Sums and products are exact, since they wrap as the kernel's own do. An extension is exact only while its operand
//! does not wrap, which whoever uses a [`Recurrence`] must test.

use super::affine::summands;
use super::induction::{ExitTest, InductionVariable};
use super::shape::Shapes;
use crate::compiler::ir::{BinaryOp, Block, Conversion, Function, Loop, Op, Relation, Sign, Type, Value};
use crate::compiler::tuning::Tuning;

/// Keeps a stride times the lanes, and a step times the iterations, far from overflow.
const MAX_STRIDE: u64 = 1 << 24;

#[derive(Clone, Debug)]
pub struct Recurrence {
    /// How to compute its start and its step before the loop.
    pub expression: Expression,
    /// From one lane to the next.
    pub stride: i64,
    /// From one iteration to the next, if that is a constant.
    pub step: Option<i64>,
}

#[derive(Clone, Debug)]
pub enum Expression {
    /// A uniform or affine value from before the loop.
    Invariant(Value),
    /// An induction variable, with its start and its step.
    Induction(Box<Recurrence>, Box<Recurrence>),
    Sum(Box<Recurrence>, Box<Recurrence>),
    Scaled(Box<Recurrence>, i64),
    /// The second factor is [the same everywhere](Recurrence::is_same_everywhere).
    Product(Box<Recurrence>, Box<Recurrence>),
    /// From 32 bits to 64.
    Extended(Box<Recurrence>, Sign),
    /// From 64 bits to 32.
    Truncated(Box<Recurrence>),
}

impl Recurrence {
    /// A large step counts as unknown, since it may have wrapped at 32 bits.
    fn new(expression: Expression, stride: i64, step: Option<i64>) -> Option<Recurrence> {
        let step = step.filter(|step| step.unsigned_abs() <= MAX_STRIDE);
        (stride.unsigned_abs() <= MAX_STRIDE).then_some(Recurrence { expression, stride, step })
    }

    /// In every lane and every iteration.
    pub fn is_same_everywhere(&self) -> bool {
        (self.stride, self.step) == (0, Some(0))
    }

    /// A 32-bit index, how it is extended, and the positive constant that it is then multiplied by.
    pub fn as_scaled_index(&self) -> Option<(&Recurrence, Sign, i64)> {
        match &self.expression {
            Expression::Extended(index, sign) => Some((index, *sign, 1)),
            Expression::Scaled(operand, factor) => {
                let (index, sign, scale) = operand.as_scaled_index()?;
                Some((index, sign, scale.checked_mul(*factor).filter(|it| (1..=MAX_STRIDE as i64).contains(it))?))
            }
            _ => None,
        }
    }

    fn plus(self, other: Recurrence) -> Option<Recurrence> {
        let (stride, step) = (self.stride + other.stride, self.step.zip(other.step).map(|(left, right)| left + right));
        Recurrence::new(Expression::Sum(Box::new(self), Box::new(other)), stride, step)
    }

    fn scaled(self, factor: i64) -> Option<Recurrence> {
        if factor == 1 {
            return Some(self);
        }
        let (stride, step) = (self.stride.checked_mul(factor)?, self.step.and_then(|step| step.checked_mul(factor)));
        Recurrence::new(Expression::Scaled(Box::new(self), factor), stride, step)
    }

    /// By a factor that is no constant, which leaves the stride a constant only if it is 0.
    fn times(self, factor: Recurrence) -> Option<Recurrence> {
        let (is_possible, step) =
            (self.stride == 0 && factor.is_same_everywhere(), self.step.filter(|&step| step == 0));
        Recurrence::new(Expression::Product(Box::new(self), Box::new(factor)), 0, step).filter(|_| is_possible)
    }
}

/// An exit that every iteration passes, and that all lanes take at once. The loop goes on only while `counter` stands
/// in this relation to `limit`.
#[derive(Clone, Debug)]
pub struct CountedExit {
    pub counter: Recurrence,
    /// The counter's, which is not 0.
    pub step: i64,
    pub relation: Relation,
    pub limit: Recurrence,
}

impl CountedExit {
    /// Whether the counter moves towards the limit, so that the relation holds without a gap until it gets there.
    pub fn approaches_limit(&self) -> bool {
        match self.relation {
            Relation::NotEqual => true,
            Relation::Equal => false,
            Relation::Less(_) | Relation::AtMost(_) => self.step > 0,
            Relation::Greater(_) | Relation::AtLeast(_) => self.step < 0,
        }
    }
}

/// Finds the recurrences of one loop.
pub struct Recurrences<'a> {
    pub function: &'a Function,
    pub shapes: &'a Shapes,
    pub within: Loop,
}

impl Recurrences<'_> {
    pub fn of(&self, value: Value) -> Option<Recurrence> {
        self.follow(value, 0)
    }

    pub fn counted_exit(&self) -> Option<CountedExit> {
        [self.within.latch(), self.within.header].into_iter().find_map(|block| self.exit_at(block))
    }

    fn exit_at(&self, block: Block) -> Option<CountedExit> {
        let ExitTest { left, relation, right } = ExitTest::at(self.function, self.within, block)?;
        let (counter, relation, limit) = match (self.of(left)?, self.of(right)?) {
            (left, right) if left.is_same_everywhere() => (right, relation.swapped(), left),
            (left, right) => (left, relation, right),
        };
        let step = counter.step.filter(|&step| step != 0 && counter.stride == 0 && limit.is_same_everywhere())?;
        Some(CountedExit { counter, step, relation, limit })
    }

    fn follow(&self, value: Value, depth: u32) -> Option<Recurrence> {
        let function = self.function;
        if depth > Tuning::MAX_SEARCH_DEPTH || !matches!(function.ty(value), Type::Int(32 | 64)) {
            return None;
        }
        let shape = self.shapes.of(value);
        if !function.is_in_loop(value, self.within) && shape.is_exact() {
            return Recurrence::new(Expression::Invariant(value), shape.stride()?, Some(0));
        }
        let follow = |operand| self.follow(operand, depth + 1);
        if let Some(parts) = summands(function, value) {
            let mut parts = parts.into_iter().map(|(part, factor)| follow(part)?.scaled(factor));
            let first = parts.next()??;
            return parts.try_fold(first, |sum, part| sum.plus(part?));
        }
        match *function.op(value) {
            Op::Phi(_) if function.is_carried(value, self.within) => {
                let variable = InductionVariable::at(function, value)?;
                let (start, step) =
                    (follow(variable.start)?, follow(variable.step).filter(|it| it.is_same_everywhere())?);
                let (stride, expression) = (start.stride, Expression::Induction(Box::new(start), Box::new(step)));
                Recurrence::new(expression, stride, function.as_int(variable.step))
            }
            Op::Binary(BinaryOp::Mul, left, right) => match (follow(left)?, follow(right)?) {
                (left, right) if right.is_same_everywhere() => left.times(right),
                (left, right) => right.times(left),
            },
            Op::Convert(conversion, operand) => {
                let operand = Box::new(follow(operand)?);
                let (stride, step) = (operand.stride, operand.step);
                match conversion {
                    Conversion::Extend(sign) => Recurrence::new(Expression::Extended(operand, sign), stride, step),
                    Conversion::Truncate => Recurrence::new(Expression::Truncated(operand), stride, step),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
