//! Finds the spin loops: those in which a work-item may wait for another of its group.
//!
//! In lock-step, the lanes that go round such a loop would starve those that have left it, and a lock's holder is one
//! of these. So its kernel runs on one lane, and the loop yields to the rest of the group.
//!
//! No kind of lock is recognised. Every loop whose end depends on a *poll*, a read that another work-item's write can
//! change, is a spin loop unless it is shown not to be.

use super::order::Order;
use super::retry::is_lock_free_retry;
use crate::abi::{AccessKind, AtomicKind, Space};
use crate::compiler::legalize::{Access, Op};
use crate::compiler::llvm::{Block, Builder, Module, Opcode, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// A loop that ends only when shared memory says so.
pub struct PollingLoop {
    nodes: Range<usize>,
    /// Those that its end depends on, in order.
    polls: Vec<(Value, Access)>,
}

pub fn polling_loops(order: &Order, distinct_buffers: bool) -> Vec<PollingLoop> {
    let polling = |nodes: Range<usize>| {
        let polls = deciding_polls(order, &nodes, distinct_buffers);
        (!polls.is_empty() && !is_lock_free_retry(order, &nodes)).then_some(PollingLoop { nodes, polls })
    };
    order.loops().filter_map(polling).collect()
}

/// The instruction before which each spin loop may yield.
pub fn yield_points(order: &Order, polling: &[PollingLoop], distinct_buffers: bool) -> Vec<Value> {
    if polling.is_empty() {
        return Vec::new();
    }
    let intervals = barrier_intervals(order);
    let spinning = polling.iter().filter(|it| it.may_wait_for_group(order, &intervals, distinct_buffers));
    spinning.map(|it| it.yield_point(order)).collect()
}

pub fn insert_yields(module: &Module, points: &[Value]) {
    let builder = Builder::new(module.context());
    for &point in points {
        Op::Yield.build(module, builder.before(point), module.context().void(), &[builder.i64(0)]);
    }
}

impl PollingLoop {
    fn may_wait_for_group(&self, order: &Order, intervals: &FxHashMap<Value, usize>, distinct_buffers: bool) -> bool {
        let has_barrier = |node| order.instructions(node..node + 1).any(|it| Op::of(it) == Some(Op::Barrier));
        if order.passed_in_each_iteration(&self.nodes).any(has_barrier) {
            return false;
        }
        let changes_a_poll = |(call, write): &(Value, Access)| {
            let meets = |(poll, read): &(Value, Access)| {
                intervals[call] == intervals[poll] && !write.is_apart_from(read, distinct_buffers)
            };
            write.kind.writes() && write.space != Space::Private && self.polls.iter().any(meets)
        };
        let writes: Vec<_> = order.accesses(0..order.nodes.len()).filter(changes_a_poll).collect();
        !writes.is_empty() && !self.probes_write_once_slots(order, &writes)
    }

    /// As an insertion into a hash table does. A slot that is taken never changes, so there is nothing to wait for.
    fn probes_write_once_slots(&self, order: &Order, writes: &[(Value, Access)]) -> bool {
        let [(call, write)] = writes else { return false };
        let moves = |offset| order.depends_on(&self.nodes, offset, &|it| order.is_carried(&self.nodes, it));
        write.kind == AccessKind::Atomic(AtomicKind::CompareSwap)
            && (write.values[0].is_constant() || Op::of(write.values[0]) == Some(Op::Argument))
            && order.node_of(*call).is_some_and(|node| self.nodes.contains(&node))
            && self.polls.iter().all(|(_, poll)| moves(poll.offset))
    }

    /// The last place before the first poll that every iteration passes. A work-item that yields there has undone its
    /// last attempt, such as the decrement of a semaphore, which could otherwise keep all the others out.
    fn yield_point(&self, order: &Order) -> Value {
        let (first, _) = self.polls[0];
        let polled_at = order.node_of(first).expect("a reachable poll");
        let node = order.passed_in_each_iteration(&self.nodes).find(|&node| node <= polled_at).expect("a header");
        if node == polled_at { first } else { order.nodes[node].block.expect("a block").terminator() }
    }
}

fn deciding_polls(order: &Order, nodes: &Range<usize>, distinct_buffers: bool) -> Vec<(Value, Access)> {
    let accesses: Vec<(Value, Access)> = order.accesses(nodes.clone()).collect();
    let synchronises = order.instructions(nodes.clone()).any(|it| it.is_a(Opcode::LLVMFence))
        || accesses.iter().any(|(_, access)| matches!(access.kind, AccessKind::Atomic(_)));
    let is_poll = |access: &Access| match access.kind {
        _ if access.space == Space::Private => false,
        AccessKind::Store => false,
        AccessKind::VolatileLoad | AccessKind::Atomic(_) => true,
        // A fence makes even a plain load read its place again.
        AccessKind::Load => {
            let is_written =
                |(_, other): (Value, Access)| other.kind.writes() && !other.is_apart_from(access, distinct_buffers);
            synchronises
                && !order.node_of(access.offset).is_some_and(|node| nodes.contains(&node))
                && order.accesses(0..order.nodes.len()).any(is_written)
        }
    };
    let mut slice = ForwardSlice { order, nodes, accesses: &accesses, distinct_buffers, harmless: Default::default() };
    accesses.iter().filter(|(call, access)| is_poll(access) && slice.reaches_exit(*call)).cloned().collect()
}

/// Follows what a value decides within one loop: through operands, through memory, and through branches.
struct ForwardSlice<'a> {
    order: &'a Order,
    nodes: &'a Range<usize>,
    accesses: &'a [(Value, Access)],
    distinct_buffers: bool,
    /// Known to have no say in the loop's end.
    harmless: FxHashSet<Value>,
}

impl ForwardSlice<'_> {
    fn reaches_exit(&mut self, poll: Value) -> bool {
        let order = self.order;
        let (mut pending, mut seen) = (poll.users(), FxHashSet::default());
        while let Some(value) = pending.pop() {
            let Some(node) = order.node_of(value).filter(|node| self.nodes.contains(node)) else { continue };
            if self.harmless.contains(&value) || !seen.insert(value) {
                continue;
            }
            pending.extend(value.users());
            if let Some(write) = Access::of(value).filter(|it| it.kind.writes()) {
                let reads = self.accesses.iter().filter(|(_, other)| {
                    other.kind != AccessKind::Store && !other.is_apart_from(&write, self.distinct_buffers)
                });
                pending.extend(reads.map(|(read, _)| read));
            }
            if value.condition().is_some() {
                let decided = order.decided_by(node);
                if decided.end >= self.nodes.end {
                    return true;
                }
                let phis = order.nodes[decided.end].block.into_iter().flat_map(Block::phis);
                pending.extend(order.instructions(decided).chain(phis));
            }
        }
        self.harmless.extend(seen);
        false
    }
}

/// Numbers the stretches of code that barriers keep apart. Work-items of one group are never in two at once.
fn barrier_intervals(order: &Order) -> FxHashMap<Value, usize> {
    // Each node starts in the segment of its own number, and each barrier begins another.
    let mut neighbours: Vec<Vec<usize>> = vec![Vec::new(); order.nodes.len()];
    let mut segments = Vec::new();
    for (index, node) in order.nodes.iter().enumerate() {
        let mut segment = index;
        for instruction in order.instructions(index..index + 1) {
            if Op::of(instruction) == Some(Op::Barrier) {
                segment = neighbours.len();
                neighbours.push(Vec::new());
            }
            segments.push((instruction, segment));
        }
        for &next in &node.successors {
            neighbours[segment].push(next);
            neighbours[next].push(segment);
        }
    }
    let mut interval = vec![None; neighbours.len()];
    for first in 0..neighbours.len() {
        let mut pending = vec![first];
        while let Some(segment) = pending.pop() {
            if interval[segment].is_none() {
                interval[segment] = Some(first);
                pending.extend(&neighbours[segment]);
            }
        }
    }
    segments.into_iter().map(|(instruction, segment)| (instruction, interval[segment].expect("a number"))).collect()
}
