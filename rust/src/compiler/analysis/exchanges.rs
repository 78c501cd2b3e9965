//! Finds out whether a work-item may read what another writes in local memory, with no barrier between. What it gets
//! then depends on the order in which the two run.
//!
//! Nothing here bears on safety. Where it errs towards an exchange, the kernel only loses its choice of lanes.

use super::affine::{AffineForm, Term};
use super::alias::Aliasing;
use super::barrier_intervals::{barrier_approaches, barrier_regions};
use super::range::Ranges;
use crate::abi::{AccessKind, AtomicKind, Space};
use crate::compiler::ir::{Access, BinaryOp, Block, Conversion, Function, Id, Op, Relation, Value};
use itertools::Itertools;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exchange {
    /// The kernel has a `volatile` access to local memory or a `mem_fence`, as code that counts on a warp does.
    Announced,
    Unannounced,
}

/// `local_size` is `None` for code that serves any.
pub fn find_exchange(aliasing: Aliasing, local_size: Option<[usize; 3]>) -> Option<Exchange> {
    let function = aliasing.function;
    let local = function.accesses().filter(|(_, access)| access.space == Space::Local).collect_vec();
    if local.is_empty() {
        return None;
    }
    let is_announced = local.iter().any(|(_, access)| access.is_volatile)
        || function.any_in(function.blocks(), |op| matches!(op, Op::LocalFence));
    let proofs = Proofs { function, local_size };
    let may_exchange = |(write, read): (&Use, &Use)| {
        let stay_apart = || match is_announced {
            true => local_size.is_some() && proofs.touch_own_bytes(write, read),
            false => {
                // A whole group goes on to the same barrier.
                !write.next_barriers.iter().any(|it| read.next_barriers.contains(it))
                    || proofs.touch_own_bytes(write, read)
                    || proofs.touch_own_column(write, read)
                    || proofs.touch_own_row(write, read)
                    || proofs.are_of_one_item(write, read)
                    || proofs.fold_halves(write, read)
            }
        };
        needs_order(write.access, read.access) && aliasing.may_alias(write.access, read.access) && !stay_apart()
    };
    let mut uses: FxHashMap<Value, Use> =
        local.into_iter().map(|(value, it)| (value, Use::new(function, value, it))).collect();
    for (barrier, approach) in barrier_approaches(function).enumerate() {
        for value in approach {
            uses.entry(value).and_modify(|it| it.next_barriers.push(barrier));
        }
    }
    let has_exchange = barrier_regions(function).any(|region| {
        let uses = region.iter().filter_map(|value| uses.get(value)).collect_vec();
        let reads = uses.iter().copied().filter(|it| it.access.kind != AccessKind::Store).collect_vec();
        uses.into_iter().filter(|it| it.access.kind.writes()).cartesian_product(reads).any(may_exchange)
    });
    has_exchange.then_some(if is_announced { Exchange::Announced } else { Exchange::Unannounced })
}

/// Atomics may come in any order, and a compare-and-swap checks what a plain load has read for it.
fn needs_order(write: &Access, read: &Access) -> bool {
    !(write.is_indivisible() && read.is_indivisible()) && write.kind != AccessKind::Atomic(AtomicKind::CompareSwap)
}

struct Use<'a> {
    access: &'a Access,
    block: Block,
    offset: AffineForm,
    /// The comparisons of the first local id that hold wherever it runs, each with its other operand.
    conditions: Vec<(Relation, Value)>,
    /// The numbers of the barriers and returns that can come next.
    next_barriers: Vec<usize>,
}

impl<'a> Use<'a> {
    fn new(function: &Function, value: Value, access: &'a Access) -> Use<'a> {
        let block = function[value].block.expect("an instruction");
        let dominators = std::iter::successors(Some(block), |&it| (it != Block::ENTRY).then(|| function[it].dominator));
        let conditions = dominators.filter_map(|block| condition_on_id(function, block)).collect();
        let offset = AffineForm::without_overflow(function, access.offset);
        Use { access, block, offset, conditions, next_barriers: Vec::new() }
    }

    fn end(&self) -> i64 {
        self.offset.constant.saturating_add(self.access.bytes() as i64)
    }

    fn compared_with(&self, test: impl Fn(Relation) -> bool) -> impl Iterator<Item = Value> {
        self.conditions.iter().filter(move |&&(relation, _)| test(relation)).map(|&(_, other)| other)
    }
}

/// What the only way into `block` says about the first local id.
fn condition_on_id(function: &Function, block: Block) -> Option<(Relation, Value)> {
    let &[from] = &function[block].predecessors[..] else { return None };
    let Op::Compare(relation, left, right) = *function.op(function.condition(from)?) else { return None };
    let relation = if function.successors(from)[0] == block { relation } else { relation.inverse() };
    let [left, right] = [left, right].map(|it| unextended(function, it));
    let ways_round = [(relation, left, right), (relation.swapped(), right, left)];
    ways_round
        .into_iter()
        .find(|it| dimension_of(function, it.1) == Some(0))
        .map(|(relation, _, other)| (relation, other))
}

fn unextended(function: &Function, value: Value) -> Value {
    if let Op::Convert(Conversion::Extend(_), operand) = *function.op(value) { operand } else { value }
}

/// Of a local id.
fn dimension_of(function: &Function, value: Value) -> Option<usize> {
    if let Op::Id(Id::Position(dimension)) = *function.op(value) { Some(dimension) } else { None }
}

/// The usual reasons why a write and a read of different work-items never meet.
struct Proofs<'a> {
    function: &'a Function,
    local_size: Option<[usize; 3]>,
}

impl Proofs<'_> {
    /// Whether the ids in these dimensions tell work-items apart.
    fn suffice(&self, dimensions: &[usize]) -> bool {
        self.local_size.is_none_or(|local| (0..3).all(|it| local[it] == 1 || dimensions.contains(&it)))
    }

    fn summands(&self, of: &Use) -> Vec<(Value, i64)> {
        of.offset.terms.iter().map(|&Term { value, factor, .. }| (value, factor)).sorted().collect()
    }

    /// As in `t[y][x] += 1`.
    fn touch_own_bytes(&self, write: &Use, read: &Use) -> bool {
        let summands = self.summands(write);
        let span = write.end().max(read.end()).abs_diff(write.offset.constant.min(read.offset.constant));
        let dimension =
            |&(id, factor): &(Value, i64)| dimension_of(self.function, id).filter(|_| span <= factor.unsigned_abs());
        let dimensions: Option<Vec<usize>> = summands.iter().map(dimension).collect();
        dimensions.is_some_and(|it| !it.is_empty() && self.suffice(&it)) && summands == self.summands(read)
    }

    /// The factor of the first local id, if that id tells work-items apart and both have the same one.
    fn shared_stride(&self, write: &Use, read: &Use) -> Option<i64> {
        let stride = |of: &Use| of.offset.terms.iter().find(|it| self.is_first_id(it)).map(|it| it.factor);
        stride(write).filter(|&it| it > 0 && stride(read) == Some(it) && self.suffice(&[0]))
    }

    fn is_first_id(&self, term: &Term) -> bool {
        dimension_of(self.function, term.value) == Some(0)
    }

    /// As in `t[digit * size + l]++`.
    fn touch_own_column(&self, write: &Use, read: &Use) -> bool {
        let (Some(stride), Some([size, ..])) = (self.shared_stride(write, read), self.local_size) else { return false };
        let is_whole_rows = |bytes: i64| bytes % stride.saturating_mul(size as i64) == 0;
        let known_divisor = |term: &Term| match *self.function.op(term.value) {
            Op::Binary(BinaryOp::And, _, mask) => self.function.as_int(mask).map_or(1, |it| it & it.wrapping_neg()),
            _ => 1,
        };
        let stays_in_column = |of: &Use| {
            let mut others = of.offset.terms.iter().filter(|it| !self.is_first_id(it));
            of.access.bytes() <= stride as u64
                && others.all(|it| is_whole_rows(it.factor.wrapping_mul(known_divisor(it))))
        };
        is_whole_rows(write.offset.constant.wrapping_sub(read.offset.constant))
            && stays_in_column(write)
            && stays_in_column(read)
    }

    /// As in `for (k = 1; k < 8; k++) t[8 * l] += t[8 * l + k]`.
    fn touch_own_row(&self, write: &Use, read: &Use) -> bool {
        let ranges = Ranges { function: self.function, group_extent: self.local_size.map(|it| it.map(|n| n as u64)) };
        let end_in_row = |of: &Use| {
            let start = u64::try_from(of.offset.constant).ok()?;
            of.offset.terms.iter().filter(|it| !self.is_first_id(it)).try_fold(start + of.access.bytes(), |end, it| {
                end.checked_add(ranges.upper_bound(it.value).checked_mul(it.factor.try_into().ok()?)?)
            })
        };
        let fits = |of: &Use, stride: i64| end_in_row(of).is_some_and(|end| end <= stride as u64);
        self.shared_stride(write, read).is_some_and(|stride| fits(write, stride) && fits(read, stride))
    }

    /// As under `if (l == 0)`.
    fn are_of_one_item(&self, write: &Use, read: &Use) -> bool {
        let [writers, readers] = [write, read].map(|it| it.compared_with(|it| it == Relation::Equal).collect_vec());
        self.suffice(&[0]) && writers.iter().any(|&id| self.function.is_constant(id) && readers.contains(&id))
    }

    /// As in `if (l < s) t[l] += t[l + s]`.
    fn fold_halves(&self, write: &Use, read: &Use) -> bool {
        let function = self.function;
        let &[own @ (id, stride @ 1..)] = &self.summands(write)[..] else { return false };
        let lies_beyond = |limit: Value| {
            let (summands, distance) =
                (self.summands(read), read.offset.constant.saturating_sub(write.offset.constant));
            match function.as_int(limit) {
                Some(limit) => summands == [own] && distance >= stride.saturating_mul(limit),
                None => {
                    distance >= 0
                        && summands.into_iter().eq([own, (limit, stride)].into_iter().sorted())
                        && write.block == read.block
                        && self.runs_once_between_barriers(write.block)
                }
            }
        };
        dimension_of(function, id) == Some(0)
            && self.suffice(&[0])
            && write.access.bytes() <= stride as u64
            && write.compared_with(|it| matches!(it, Relation::Less(_))).any(lies_beyond)
    }

    fn runs_once_between_barriers(&self, block: Block) -> bool {
        let (function, is_barrier) = (self.function, |op: &Op| matches!(op, Op::Barrier { .. }));
        let mut loops = function.loops().filter(|of| of.contains(block));
        !function.any_in([block], is_barrier)
            && loops.all(|of| function.any_in(function.passed_in_each_iteration(of), is_barrier))
    }
}
