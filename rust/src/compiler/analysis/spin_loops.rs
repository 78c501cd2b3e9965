//! Finds the spin loops: those in which a work-item may wait for another of its group.
//!
//! In lock-step, the lanes that go round such a loop would starve those that have left it, and a lock's holder is one
//! of these. So its kernel runs on one lane, and the loop yields to the rest of the group.
//!
//! No kind of lock is recognised. Every loop whose end depends on a *poll*, a read that another work-item's write can
//! change, is a spin loop unless it is shown not to be.

use super::alias::Aliasing;
use super::barrier_intervals::barrier_intervals;
use super::retry::is_lock_free_retry;
use super::slice::moves_with;
use crate::abi::{AccessKind, AtomicKind, Space};
use crate::compiler::ir::{Access, Block, Function, Loop, Op, Value};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

type Accesses<'a> = Vec<(Value, &'a Access)>;

pub struct SpinLoops {
    /// Whether any loop ends only when shared memory says so, be it written by this group or by another.
    pub any_polls: bool,
    /// The instruction before which each spin loop may yield.
    pub yield_points: Vec<Value>,
}

impl SpinLoops {
    pub fn new(aliasing: Aliasing) -> SpinLoops {
        let function = aliasing.function;
        let polling = |of: Loop| {
            let polls = deciding_polls(aliasing, of);
            (!polls.is_empty() && !is_lock_free_retry(function, of)).then_some(PollingLoop { aliasing, of, polls })
        };
        let polling: Vec<PollingLoop> = function.loops().filter_map(polling).collect();
        let intervals = if polling.is_empty() { SecondaryMap::new() } else { barrier_intervals(function, |_| true) };
        let spinning = polling.iter().filter(|it| it.may_wait_for_group(&intervals));
        SpinLoops { any_polls: !polling.is_empty(), yield_points: spinning.map(PollingLoop::yield_point).collect() }
    }
}

struct PollingLoop<'a> {
    aliasing: Aliasing<'a>,
    of: Loop,
    /// Those that its end depends on, in order.
    polls: Accesses<'a>,
}

impl PollingLoop<'_> {
    fn may_wait_for_group(&self, intervals: &SecondaryMap<Value, usize>) -> bool {
        let function = self.aliasing.function;
        if function.any_in(function.passed_in_each_iteration(self.of), |op| matches!(op, Op::Barrier { .. })) {
            return false;
        }
        let changes_a_poll = |&(value, write): &(Value, &Access)| {
            let meets = |&(poll, read): &(Value, &Access)| {
                intervals[value] == intervals[poll] && self.aliasing.may_alias(write, read)
            };
            write.kind.writes() && write.space != Space::Private && self.polls.iter().any(meets)
        };
        let writes: Accesses = function.accesses().filter(changes_a_poll).collect();
        !writes.is_empty() && !self.probes_write_once_slots(&writes)
    }

    /// As an insertion into a hash table does. A slot that is taken never changes, so there is nothing to wait for.
    fn probes_write_once_slots(&self, writes: &Accesses) -> bool {
        let (function, &[(value, write)]) = (self.aliasing.function, &writes[..]) else { return false };
        write.kind == AccessKind::Atomic(AtomicKind::CompareSwap)
            && matches!(function.op(write.values[0]), Op::Constant(_) | Op::Argument(_))
            && function.is_in_loop(value, self.of)
            && self.polls.iter().all(|(_, poll)| moves_with(function, self.of, poll.offset))
    }

    /// The last place before the first poll that every iteration passes. A work-item that yields there has undone its
    /// last attempt, such as the decrement of a semaphore, which could otherwise keep all the others out.
    fn yield_point(&self) -> Value {
        let (function, (first, _)) = (self.aliasing.function, self.polls[0]);
        let polled_in = function[first].block.expect("an instruction");
        let block = function.passed_in_each_iteration(self.of).find(|&block| block <= polled_in).expect("a header");
        if block == polled_in { first } else { function.terminator(block) }
    }
}

fn deciding_polls<'a>(aliasing: Aliasing<'a>, of: Loop) -> Accesses<'a> {
    let function = aliasing.function;
    let accesses: Accesses = function.accesses_in(of.blocks()).collect();
    let synchronises = function.any_in(of.blocks(), |op| matches!(op, Op::Fence(_) | Op::LocalFence))
        || accesses.iter().any(|(_, access)| access.is_atomic());
    let is_poll = |access: &Access| match access.kind {
        _ if access.space == Space::Private => false,
        AccessKind::Store => false,
        AccessKind::VolatileLoad | AccessKind::Atomic(_) => true,
        // A fence makes even a plain load read its place again.
        AccessKind::Load => {
            synchronises
                && !function.is_in_loop(access.offset, of)
                && function.accesses().any(|(_, other)| other.kind.writes() && aliasing.may_alias(other, access))
        }
    };
    let mut slice = ForwardSlice { aliasing, of, accesses: &accesses, harmless: FxHashSet::default() };
    accesses.iter().copied().filter(|&(value, access)| is_poll(access) && slice.reaches_exit(value)).collect()
}

/// Follows what a value decides within one loop: through operands, through memory, and through branches.
struct ForwardSlice<'a> {
    aliasing: Aliasing<'a>,
    of: Loop,
    accesses: &'a Accesses<'a>,
    /// Known to have no say in the loop's end.
    harmless: FxHashSet<Value>,
}

impl ForwardSlice<'_> {
    fn reaches_exit(&mut self, poll: Value) -> bool {
        let function = self.aliasing.function;
        let (mut pending, mut seen) = (function.users(poll).to_vec(), FxHashSet::default());
        while let Some(value) = pending.pop() {
            if !function.is_in_loop(value, self.of) || self.harmless.contains(&value) || !seen.insert(value) {
                continue;
            }
            pending.extend(function.users(value));
            match function.op(value) {
                Op::Access(write) if write.kind.writes() => {
                    let sees_it =
                        |other: &Access| other.kind != AccessKind::Store && self.aliasing.may_alias(other, write);
                    pending.extend(self.accesses.iter().filter(|(_, other)| sees_it(other)).map(|&(read, _)| read));
                }
                Op::Branch { .. } => {
                    let (first, join) = control_dependent_span(function, function[value].block.expect("a branch"));
                    if join > self.of.end {
                        return true;
                    }
                    pending
                        .extend(function.instructions_in(first.up_to(join)).chain(function.phis(join).iter().copied()));
                }
                _ => {}
            }
        }
        self.harmless.extend(seen);
        false
    }
}

/// The first of the blocks whose running a branch may decide, and the block past them, where its sides have met again.
fn control_dependent_span(function: &Function, branch: Block) -> (Block, Block) {
    let (mut first, mut join, mut next) = (branch.following(), branch.following(), branch);
    while next < join {
        let (successors, before) = (function.successors(next), first);
        join = join.max(successors.iter().copied().max().unwrap_or(function.past_last_block()));
        first = successors.iter().copied().fold(first, Block::min);
        next = if first < before { first } else { next.following() };
    }
    (first, join)
}
