//! Finds the accesses that may be part of a data race. The sanitizer need not watch the others.

use super::alias::Aliasing;
use super::barrier_intervals::barrier_intervals;
use super::ownership::Ownerships;
use crate::abi::{AccessKind, AtomicKind, Effect, LOCAL_FENCE, Ownership, Space};
use crate::compiler::ir::{Access, Conversion, Function, Op, Purpose, Value};
use crate::compiler::spec::Spec;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::LazyCell;
use std::collections::BTreeMap;

pub struct Conflicts {
    /// For each access to global or local memory.
    pub effects: FxHashMap<Value, Effect>,
    pub may_race: FxHashSet<Value>,
    /// What a launch must bear out, for the other accesses not to race.
    pub ownerships: Vec<Ownership>,
}

/// Accesses that are alike in this may race with the same others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Class {
    object: Value,
    /// An untraced object stands for one in any space.
    space: Space,
    /// `None` where barriers keep nothing apart, as between groups.
    interval: Option<usize>,
    effect: Effect,
}

impl Conflicts {
    pub fn new(function: &Function, spec: &Spec) -> Conflicts {
        let aliasing = Aliasing { function, distinct_buffers: spec.distinct_buffers };
        let orders_local = |flags| function.as_int(flags).is_some_and(|it| it as u64 & LOCAL_FENCE != 0);
        let (intervals, first_reads) = (barrier_intervals(function, orders_local), reads_that_start_swaps(function));
        let mut classes = BTreeMap::<Class, Vec<(Value, &Access)>>::new();
        for (value, access) in function.accesses().filter(|(_, access)| access.space != Space::Private) {
            let effect = if first_reads.contains(&value) { Effect::AtomicRead } else { effect_of(access) };
            let interval = (access.space == Space::Local && !effect.is_async()).then_some(intervals[value]);
            classes
                .entry(Class { object: access.object, space: access.space, interval, effect })
                .or_default()
                .push((value, access));
        }
        let rivals = |class: Class| {
            let (access, all) = (classes[&class][0].1, classes.iter());
            let rivals = all
                .filter(move |(other, others)| class.conflicts_with(other) && aliasing.may_alias(access, others[0].1));
            rivals.map(|(other, _)| other)
        };

        let effects =
            classes.iter().flat_map(|(class, members)| members.iter().map(|&(value, _)| (value, class.effect)));
        let mut conflicts =
            Conflicts { effects: effects.collect(), may_race: FxHashSet::default(), ownerships: Vec::new() };
        let contested = classes.keys().copied().filter(|&class| rivals(class).next().is_some()).collect_vec();
        let ownerships = LazyCell::new(|| Ownerships::new(function, spec));
        for (number, family) in contested.chunk_by(Class::shares_place_with).enumerate() {
            let accesses = family.iter().flat_map(|class| &classes[class]).copied().collect_vec();
            // Any work-item of the group may make any part of an asynchronous copy.
            let is_closed =
                |&class: &Class| !class.effect.is_async() && rivals(class).all(|it| it.shares_place_with(&class));
            let may_be_owned = family.iter().all(is_closed)
                && function.known_object(accesses[0].1).is_some()
                && !spec.sanitizing.refuted.contains(&number);
            match may_be_owned.then(|| ownerships.describe(number, &accesses)).flatten() {
                Some(ownership) => conflicts.ownerships.push(ownership),
                None => conflicts.may_race.extend(accesses.iter().map(|&(value, _)| value)),
            }
        }
        conflicts
    }
}

impl Class {
    fn shares_place_with(&self, other: &Class) -> bool {
        (self.object, self.space, self.interval) == (other.object, other.space, other.interval)
    }

    fn conflicts_with(&self, other: &Class) -> bool {
        self.space == other.space
            && self.effect.conflicts_with(other.effect)
            && self.interval.zip(other.interval).is_none_or(|(one, two)| one == two)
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

/// The plain loads that a compare-and-swap starts from. They count as atomic, since the swap checks what they have
/// read.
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
