//! Finds the accesses that may be part of a data race. The sanitizer need not watch the others.

use super::affine::AffineForm;
use super::alias::Aliasing;
use super::barrier_intervals::barrier_intervals;
use crate::abi::{AccessKind, AtomicKind, Effect, LOCAL_FENCE, Space};
use crate::compiler::ir::{Access, Conversion, Function, Id, Op, Purpose, Value};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Conflicts {
    /// For each access to global or local memory.
    pub effects: FxHashMap<Value, Effect>,
    pub may_race: FxHashSet<Value>,
}

/// Accesses that are alike in this race with the same others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Class {
    object: Value,
    space: Space,
    effect: Effect,
    /// `None` where barriers keep nothing apart, as between groups.
    interval: Option<usize>,
    own_bytes: Option<OwnBytes>,
}

/// Each work-item has the bytes `start..end` from a place of its own: the sum of its ids times the `strides`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct OwnBytes {
    strides: [i64; 3],
    /// The least distance between two such places.
    spacing: u64,
    start: i64,
    end: i64,
}

impl Conflicts {
    /// Without `has_rows`, the ids along dimension 0 tell work-items apart.
    pub fn new(aliasing: Aliasing, has_rows: bool, local_size: Option<[usize; 3]>) -> Conflicts {
        let rows = if has_rows { usize::MAX } else { 1 };
        let extent = |space| local_size.filter(|_| space == Space::Local).unwrap_or([usize::MAX, rows, rows]);
        let function = aliasing.function;
        let orders_local = |flags| function.as_int(flags).is_some_and(|it| it as u64 & LOCAL_FENCE != 0);
        let (intervals, first_reads) = (barrier_intervals(function, orders_local), reads_that_start_swaps(function));
        let shared = function.accesses().filter(|(_, access)| access.space != Space::Private);
        let classify = |&(value, access): &(Value, &Access)| {
            let effect = if first_reads.contains(&value) { Effect::AtomicRead } else { effect_of(access) };
            Class {
                object: access.object,
                space: access.space,
                effect,
                interval: (access.space == Space::Local && !effect.is_async()).then_some(intervals[value]),
                own_bytes: own_bytes(function, access, extent(access.space)).filter(|_| !effect.is_async()),
            }
        };
        let classes = shared.into_group_map_by(classify);

        let (mut effects, mut may_race) = (FxHashMap::default(), FxHashSet::default());
        for (class, members) in &classes {
            let races_with = |(other, others): (&Class, &Vec<(Value, &Access)>)| {
                class.conflicts_with(other) && aliasing.may_alias(members[0].1, others[0].1)
            };
            effects.extend(members.iter().map(|&(value, _)| (value, class.effect)));
            if classes.iter().any(races_with) {
                may_race.extend(members.iter().map(|&(value, _)| value));
            }
        }
        Conflicts { effects, may_race }
    }
}

impl Class {
    fn conflicts_with(&self, other: &Class) -> bool {
        let stay_apart = |(one, two): (OwnBytes, OwnBytes)| {
            let span = one.end.max(two.end).abs_diff(one.start.min(two.start));
            self.object == other.object && one.strides == two.strides && span <= one.spacing
        };
        self.space == other.space
            && self.effect.conflicts_with(other.effect)
            && self.interval.zip(other.interval).is_none_or(|(one, two)| one == two)
            && !self.own_bytes.zip(other.own_bytes).is_some_and(stay_apart)
    }
}

fn effect_of(access: &Access) -> Effect {
    let [read, write] = match access.purpose {
        Purpose::AsyncCopy => [Effect::AsyncRead, Effect::AsyncWrite],
        _ if access.is_indivisible() => [Effect::AtomicRead, Effect::AtomicUpdate],
        _ => [Effect::Read, Effect::Write],
    };
    if access.kind.writes() { write } else { read }
}

/// `extent` bounds the number of ids in each dimension, among the work-items that share the access's memory.
fn own_bytes(function: &Function, access: &Access, extent: [usize; 3]) -> Option<OwnBytes> {
    let AffineForm { terms, constant } = AffineForm::without_overflow(function, access.offset);
    let mut strides = [0; 3];
    for term in terms {
        match (access.space, function.op(term.value)) {
            (Space::Local, &Op::Id(Id::Position(dimension))) | (Space::Global, &Op::Id(Id::Global(dimension))) => {
                strides[dimension] = term.factor.checked_add(strides[dimension])?
            }
            _ => return None,
        }
    }
    // As with the digits of a number, each stride must step over all that the smaller ones cover.
    let digits = (0..3).filter(|&it| extent[it] > 1).map(|it| (strides[it].unsigned_abs(), extent[it] as u64));
    let digits = digits.sorted().collect_vec();
    let are_apart = digits.array_windows().all(|&[(stride, count), (next, _)]| stride.saturating_mul(count) <= next);
    let (spacing, end) = (digits.first()?.0, constant.checked_add(access.bytes() as i64)?);
    function.known_object(access).filter(|_| are_apart).map(|_| OwnBytes { strides, spacing, start: constant, end })
}

/// The plain loads that a compare-and-swap starts from. They count as atomic, since the swap checks what they have read.
fn reads_that_start_swaps(function: &Function) -> FxHashSet<Value> {
    let swaps = function.accesses().filter(|(_, it)| it.kind == AccessKind::Atomic(AtomicKind::CompareSwap));
    let mut reads = FxHashSet::default();
    for (value, swap) in swaps {
        let is_read = |it: &Access| !it.kind.writes() && it.object == swap.object;
        // As in `while (*lock != 0 || atomic_cmpxchg(lock, 0, 1) != 0)`.
        let retries = function.loops().filter(|&of| function.is_in_loop(value, of));
        let tests = retries.flat_map(|of| function.accesses_in(of.blocks()));
        reads.extend(tests.filter(|(_, it)| is_read(it) && it.offset == swap.offset).map(|(test, _)| test));

        let (mut pending, mut seen) = (vec![swap.values[0]], FxHashSet::default());
        while let Some(expected) = pending.pop() {
            match function.op(expected) {
                _ if !seen.insert(expected) => {}
                Op::Access(read) => reads.extend(is_read(read).then_some(expected)),
                op @ (Op::Phi(_) | Op::Convert(Conversion::Bitcast, _) | Op::Component(..)) => {
                    pending.extend(op.operands())
                }
                _ => {}
            }
        }
    }
    reads
}
