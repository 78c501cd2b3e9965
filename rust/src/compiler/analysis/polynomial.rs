//! Integers as polynomials in a launch's inputs and a work-item's variables. No term has two variables.
//!
//! Unlike an [affine form](super::affine), this follows products with arguments, as in `y * width + x`. Sums and
//! products of 32 bits or more are taken not to wrap, so it never stands in for a bounds check.

use super::affine::summands;
use super::induction::{ExitTest, InductionVariable};
use crate::abi::{Formula, Geometry, Input};
use crate::compiler::ir::{BinaryOp, Block, Conversion, Function, Id, Op, Relation, Type, Value};
use crate::compiler::spec::Spec;
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Longer sums and products are no offsets that anyone writes, and would make the analysis slow.
const MAX_TERMS: usize = 12;
const MAX_INPUTS_PER_TERM: usize = 3;

/// A group's id along one dimension times a local size, plus the local id along that. Either may be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Coordinate {
    pub group: Option<usize>,
    pub local: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variable {
    /// With the launch's offset, which sets it apart from the same [`Variable::Id`].
    GlobalId(usize),
    Id(Coordinate),
    /// Counts the iterations of the loop with this header from 0.
    Iteration(Block),
    /// A value without so many low bits, which are zeros.
    Unknown(Value, u32),
}

/// By term, its constant factor, which is never 0.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Polynomial(BTreeMap<(Option<Variable>, Vec<Input>), i64>);

impl Polynomial {
    fn term(factor: i64, variable: Option<Variable>, inputs: &[Input]) -> Polynomial {
        Polynomial((factor != 0).then(|| ((variable, inputs.to_vec()), factor)).into_iter().collect())
    }

    fn variable(variable: Variable) -> Polynomial {
        Polynomial::term(1, Some(variable), &[])
    }

    /// Adds `other` so many `times`.
    fn plus(mut self, times: i64, other: &Polynomial) -> Option<Polynomial> {
        for (term, factor) in &other.0 {
            let sum = self.0.entry(term.clone()).or_default();
            *sum = sum.checked_add(factor.checked_mul(times)?)?;
        }
        self.0.retain(|_, factor| *factor != 0);
        (self.0.len() <= MAX_TERMS).then_some(self)
    }

    fn times(&self, other: &Polynomial) -> Option<Polynomial> {
        let mut product = Polynomial::default();
        for (((one, first), factor), ((two, second), times)) in iproduct!(&self.0, &other.0) {
            let mut inputs = [&first[..], second].concat();
            inputs.sort();
            if one.is_some() && two.is_some() || inputs.len() > MAX_INPUTS_PER_TERM {
                return None;
            }
            product = product.plus(*times, &Polynomial::term(*factor, one.or(*two), &inputs))?;
        }
        Some(product)
    }

    /// What each variable is multiplied by. `None` has the terms without one.
    pub fn coefficients(&self) -> BTreeMap<Option<Variable>, Formula> {
        let mut coefficients = BTreeMap::<_, Formula>::new();
        for ((variable, inputs), &factor) in &self.0 {
            coefficients.entry(*variable).or_default().0.push((factor, inputs.clone()));
        }
        coefficients
    }

    /// If it is the same for all of a launch.
    pub fn as_formula(&self) -> Option<Formula> {
        let terms =
            self.0.iter().map(|((variable, inputs), &factor)| variable.is_none().then(|| (factor, inputs.clone())));
        terms.collect::<Option<_>>().map(Formula)
    }

    /// If it is a local id plus a multiple of a group's id: the two, and the factor.
    fn as_tiling(&self) -> Option<(Coordinate, i64)> {
        let [((Some(Variable::Id(item)), few), 1), ((Some(Variable::Id(tile)), none), &factor)] =
            self.0.iter().collect_array()?
        else {
            return None;
        };
        let is_plain = few.is_empty() && none.is_empty() && item.group.is_none() && tile.local.is_none();
        is_plain.then_some((Coordinate { group: tile.group, local: item.local }, factor))
    }

    pub fn as_variable(&self) -> Option<Variable> {
        let [((variable, inputs), &factor)] = self.0.iter().collect_array()?;
        variable.filter(|_| factor == 1 && inputs.is_empty())
    }
}

pub struct Polynomials<'a> {
    function: &'a Function,
    local_size: Option<[usize; 3]>,
    is_packed: bool,
    known: FxHashMap<Value, Polynomial>,
}

impl<'a> Polynomials<'a> {
    pub fn new(function: &'a Function, spec: &Spec) -> Polynomials<'a> {
        let (local_size, is_packed) = (spec.local_size, spec.geometry == Geometry::PackedGroups);
        let mut polynomials = Polynomials { function, local_size, is_packed, known: FxHashMap::default() };
        for value in function.instructions().filter(|&it| is_index(function.ty(it))) {
            if let Some(polynomial) = polynomials.derive(value) {
                polynomials.known.insert(value, polynomials.join_tiling(polynomial));
            }
        }
        polynomials
    }

    pub fn of(&self, value: Value) -> Polynomial {
        match self.function.as_int(value) {
            Some(constant) => Polynomial::term(constant, None, &[]),
            None => {
                self.known.get(&value).cloned().unwrap_or_else(|| Polynomial::variable(Variable::Unknown(value, 0)))
            }
        }
    }

    fn derive(&self, value: Value) -> Option<Polynomial> {
        let function = self.function;
        let input = |offset, mask| {
            Polynomial::term(1, None, &[Input { offset, bytes: function.ty(value).bits() as usize / 8, mask }])
        };
        let id = |group, local| Polynomial::variable(Variable::Id(Coordinate { group, local }));
        match *function.op(value) {
            Op::Argument(offset) => Some(input(offset, -1)),
            Op::Binary(BinaryOp::And, left, right) if let Op::Argument(offset) = *function.op(left) => {
                Some(input(offset, function.as_int(right)?))
            }
            Op::Id(Id::Global(dimension)) => Some(Polynomial::variable(Variable::GlobalId(dimension))),
            Op::Id(Id::Group(dimension)) => Some(id(Some(dimension), None)),
            Op::Id(Id::Position(_)) if self.is_packed => {
                let size = self.local_size?;
                let mut long = (0..3).filter(|&it| size[it] > 1);
                let stride = |dimension| size[..dimension].iter().product::<usize>() as i64;
                long.try_fold(Polynomial::default(), |sum, it| sum.plus(stride(it), &id(None, Some(it))))
            }
            Op::Binary(BinaryOp::And, _, mask)
                if let Some(zeros @ 1..31) = function.as_int(mask).map(i64::trailing_zeros) =>
            {
                Some(Polynomial::term(1 << zeros, Some(Variable::Unknown(value, zeros)), &[]))
            }
            Op::Binary(op @ (BinaryOp::UDiv | BinaryOp::URem | BinaryOp::LShr | BinaryOp::And), left, right) => {
                let divisor = match (op, function.as_int(right).filter(|it| (0..1 << 16).contains(it))?) {
                    (BinaryOp::LShr, count @ ..16) => 1 << count,
                    (BinaryOp::And, mask) if mask & (mask + 1) == 0 => mask + 1,
                    (BinaryOp::UDiv | BinaryOp::URem, divisor @ 1..) => divisor,
                    _ => return None,
                };
                let [quotient, remainder] = self.divide_local_ids(self.of(left), divisor)?;
                Some(if matches!(op, BinaryOp::UDiv | BinaryOp::LShr) { quotient } else { remainder })
            }
            Op::Id(Id::Position(dimension)) => Some(id(None, Some(dimension))),
            Op::Convert(Conversion::Extend(_) | Conversion::Truncate, operand) => {
                is_index(function.ty(operand)).then(|| self.of(operand))
            }
            Op::Binary(BinaryOp::Mul, left, right) => self.of(left).times(&self.of(right)),
            Op::Phi(_) => {
                let InductionVariable { of, start, step, .. } = InductionVariable::at(function, value)?;
                self.of(start).plus(1, &self.of(step).times(&Polynomial::variable(Variable::Iteration(of.header)))?)
            }
            _ => {
                let mut parts = summands(function, value)?.into_iter();
                parts.try_fold(Polynomial::default(), |sum, (part, factor)| sum.plus(factor, &self.of(part)))
            }
        }
    }

    /// The quotient and the remainder of a sum of local ids, as when those are unpacked.
    fn divide_local_ids(&self, dividend: Polynomial, divisor: i64) -> Option<[Polynomial; 2]> {
        let ([mut quotient, mut remainder], mut highest_remainder) = (<[Polynomial; 2]>::default(), 0);
        for (term, factor) in dividend.0 {
            let (Some(Variable::Id(Coordinate { group: None, local: Some(dimension) })), [], 1..=0xffff) =
                (term.0, &term.1[..], factor)
            else {
                return None;
            };
            if factor % divisor == 0 {
                quotient.0.insert(term, factor / divisor);
            } else {
                highest_remainder += factor * (self.local_size?[dimension] as i64 - 1);
                remainder.0.insert(term, factor);
            }
        }
        (highest_remainder < divisor).then_some([quotient, remainder])
    }

    /// Makes one variable of a sum such as `16 * get_group_id(1) + get_local_id(0)`, which code may then test.
    fn join_tiling(&self, polynomial: Polynomial) -> Polynomial {
        let fills_tile = |&(coordinate, factor): &(Coordinate, i64)| {
            self.local_size.zip(coordinate.local).is_some_and(|(size, dimension)| size[dimension] as i64 == factor)
        };
        polynomial.as_tiling().filter(fills_tile).map_or(polynomial, |(it, _)| Polynomial::variable(Variable::Id(it)))
    }

    /// The most that a loop has, if it counts by ones towards an end and that is at least one.
    pub fn iterations(&self, header: Block) -> Option<Formula> {
        let of = self.function.loop_at(header)?;
        let ExitTest { left, relation, right } = ExitTest::at(self.function, of, of.latch())?;
        let counter = Polynomial::variable(Variable::Iteration(header));
        [(left, relation, right), (right, relation.swapped(), left)].into_iter().find_map(|(low, relation, high)| {
            let beside_gap = match relation {
                Relation::Less(_) | Relation::NotEqual => 1,
                Relation::AtMost(_) => 2,
                _ => return None,
            };
            let first_gap = self.of(high).plus(-1, &self.of(low))?.plus(1, &counter)?;
            first_gap.plus(beside_gap, &Polynomial::term(1, None, &[]))?.as_formula()
        })
    }
}

fn is_index(ty: Type) -> bool {
    matches!(ty, Type::Int(32 | 64))
}
