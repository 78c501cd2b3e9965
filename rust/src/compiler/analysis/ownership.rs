//! Describes a set of accesses as an [`Ownership`]: offsets in which the work-items' ids are digits.

use super::polynomial::{Coordinate, Polynomials, Variable};
use super::range::Ranges;
use crate::abi::argument_block::{ARGUMENTS, GLOBAL_SIZE, GROUPS, LOCAL_SIZE};
use crate::abi::{Digit, Formula, Input, Ownership, Reach, Space};
use crate::compiler::ir::{Access, BinaryOp, Block, Function, Op, Relation, Value};
use crate::compiler::spec::Spec;
use cranelift_entity::SecondaryMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// What each argument is in the [typical launch](Ownerships::is_plausible).
const TYPICAL_ARGUMENT: i64 = 4096;

/// What a branch has shown of an id.
#[derive(Clone, PartialEq)]
enum Limit {
    Below(Formula),
    Equals(Formula),
}

pub struct Ownerships<'a> {
    function: &'a Function,
    spec: &'a Spec,
    polynomials: Polynomials<'a>,
    /// What holds for all work-items that get to a block.
    limits: SecondaryMap<Block, Vec<(Variable, Limit)>>,
}

impl<'a> Ownerships<'a> {
    pub fn new(function: &'a Function, spec: &'a Spec) -> Ownerships<'a> {
        let polynomials = Polynomials::new(function, spec);
        let mut ownerships = Ownerships { function, spec, polynomials, limits: SecondaryMap::new() };
        for block in function.blocks().skip(1) {
            let mut limits = ownerships.limits[function[block].dominator].clone();
            if let [before] = function[block].predecessors[..]
                && let Op::Branch { condition, targets, .. } = *function.op(function.terminator(before))
            {
                ownerships.add_limits(&mut limits, condition, targets[0] == block);
            }
            ownerships.limits[block] = limits;
        }
        ownerships
    }

    fn add_limits(&self, limits: &mut Vec<(Variable, Limit)>, condition: Value, truth: bool) {
        let (mut pending, is_not) =
            (vec![condition], |it| self.function.as_int(it).is_some_and(|it| (it != 0) != truth));
        let mut seen = FxHashSet::default();
        while let Some(condition) = pending.pop() {
            match *self.function.op(condition) {
                _ if !seen.insert(condition) => {}
                Op::Binary(BinaryOp::And, left, right) if truth => pending.extend([left, right]),
                Op::Binary(BinaryOp::Or, left, right) if !truth => pending.extend([left, right]),
                Op::Select(left, right, otherwise) if truth && is_not(otherwise) => pending.extend([left, right]),
                Op::Select(left, otherwise, right) if !truth && is_not(otherwise) => pending.extend([left, right]),
                Op::Compare(relation, left, right) => {
                    let relation = if truth { relation } else { relation.inverse() };
                    limits.extend(self.limit(left, relation, right).or(self.limit(right, relation.swapped(), left)));
                }
                _ => {}
            }
        }
    }

    fn limit(&self, id: Value, relation: Relation, bound: Value) -> Option<(Variable, Limit)> {
        let id = self.polynomials.of(id).as_variable().filter(|&it| coordinate(it).is_some())?;
        let mut bound = self.polynomials.of(bound).as_formula()?;
        match relation {
            Relation::Equal => return Some((id, Limit::Equals(bound))),
            Relation::Less(_) => {}
            Relation::AtMost(_) => bound.0.push((1, Vec::new())),
            _ => return None,
        }
        Some((id, Limit::Below(bound)))
    }

    /// `accesses` must be to one known object. `None` unless all have the same digits, and those may well suffice.
    pub fn describe(&self, number: usize, accesses: &[(Value, &Access)]) -> Option<Ownership> {
        let space = accesses.first()?.1.space;
        let (strides, reaches): (Vec<_>, Vec<_>) = accesses.iter().map(|(_, it)| self.split(it)).unzip();
        let mut strides = strides.into_iter().all_equal_value().ok()?;

        let limits_at = |value: Value| &self.limits[self.function[value].block.expect("an instruction")];
        let mut limits = limits_at(accesses[0].0).clone();
        limits.retain(|limit| accesses.iter().all(|&(value, _)| limits_at(value).contains(limit)));
        add_missing_ids(&mut strides, &limits, space);
        let digit = |(id, stride)| {
            let limits = limits.iter().filter(|(limited, _)| *limited == id).map(|(_, limit)| match limit {
                Limit::Below(bound) => bound.clone(),
                Limit::Equals(_) => constant(1),
            });
            Digit { stride, count: count(id), limits: limits.collect() }
        };
        let component_bytes = accesses.iter().map(|(_, it)| it.component_bytes()).min()?;
        let ownership =
            Ownership { number, digits: strides.into_iter().map(digit).collect(), reaches, component_bytes };
        Some(ownership).filter(|it| self.spec.narrow && self.is_plausible(it))
    }

    /// The strides of the ids in an offset, and the rest of it.
    fn split(&self, access: &Access) -> (BTreeMap<Variable, Formula>, Reach) {
        let (mut strides, mut reach) =
            (BTreeMap::new(), Reach { start: Formula::default(), steps: Vec::new(), bytes: access.bytes() });
        for (variable, stride) in self.polynomials.of(access.offset).coefficients() {
            match variable {
                None => reach.start = stride,
                Some(Variable::Iteration(header)) => reach.steps.push((stride, self.polynomials.iterations(header))),
                Some(Variable::Unknown(value, zeros)) => {
                    let highest = Ranges { function: self.function, group_extent: None }.upper_bound(value);
                    reach
                        .steps
                        .push((stride, i32::try_from(highest).ok().map(|it| constant(i64::from(it >> zeros) + 1))));
                }
                Some(id) => _ = strides.insert(id, stride),
            }
        }
        (strides, reach)
    }

    /// Whether it holds for a typical launch, with two groups each way. A wrong guess costs a second compile.
    fn is_plausible(&self, ownership: &Ownership) -> bool {
        let local = self.spec.local_size.unwrap_or([1; 3]).map(|it| it as i64);
        let groups = [2, 1 + i64::from(self.spec.sanitizing.has_rows), 1];
        ownership.holds(&|Input { offset, .. }| {
            let dimension = (offset / 8 % 3) as usize;
            match offset - 8 * dimension as u64 {
                _ if offset >= ARGUMENTS => TYPICAL_ARGUMENT,
                GLOBAL_SIZE => groups[dimension] * local[dimension],
                LOCAL_SIZE => local[dimension],
                GROUPS => groups[dimension],
                _ => 0,
            }
        })
    }
}

fn constant(value: i64) -> Formula {
    Formula(vec![(value, Vec::new())])
}

/// Of the values that an id has in a launch.
fn count(id: Variable) -> Formula {
    let size = |first: u64, dimension: usize| Input { offset: first + 8 * dimension as u64, bytes: 8, mask: -1 };
    let sizes = match id {
        Variable::GlobalId(dimension) => [Some(size(GLOBAL_SIZE, dimension)), None],
        Variable::Id(Coordinate { group, local }) => {
            [group.map(|it| size(GROUPS, it)), local.map(|it| size(LOCAL_SIZE, it))]
        }
        Variable::Iteration(_) | Variable::Unknown(..) => unreachable!("an id"),
    };
    Formula(vec![(1, sizes.into_iter().flatten().collect())])
}

fn coordinate(variable: Variable) -> Option<Coordinate> {
    match variable {
        Variable::GlobalId(dimension) => Some(Coordinate { group: Some(dimension), local: Some(dimension) }),
        Variable::Id(coordinate) => Some(coordinate),
        Variable::Iteration(_) | Variable::Unknown(..) => None,
    }
}

/// An id that the offset lacks has the stride 0, which is right only if it has one value.
fn add_missing_ids(strides: &mut BTreeMap<Variable, Formula>, limits: &[(Variable, Limit)], space: Space) {
    let limited = limits.iter().filter(|(_, limit)| matches!(limit, Limit::Equals(_))).map(|&(id, _)| id);
    let parts = (0..3).flat_map(|it| [(Some(it), None), (None, Some(it))]);
    let parts = parts.filter(|(group, _)| group.is_none() || space != Space::Local);
    for id in limited.chain(parts.map(|(group, local)| Variable::Id(Coordinate { group, local }))) {
        let Coordinate { group, local } = coordinate(id).expect("an id");
        let known = || strides.keys().filter_map(|&it| coordinate(it));
        if group.is_some() && known().all(|it| it.group != group)
            || local.is_some() && known().all(|it| it.local != local)
        {
            strides.insert(id, Formula::default());
        }
    }
}
