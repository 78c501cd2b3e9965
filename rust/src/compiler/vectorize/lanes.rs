//! Chooses how many work-items run at once.

use super::order::Order;
use super::shape::{Shape, Shapes};
use crate::compiler::cpu::Cpu;
use crate::compiler::layout::{AccessKind, AtomicKind, MOST_LANES, Space, frame_offsets};
use crate::compiler::llvm::{Opcode, Value};
use crate::compiler::middle::{Access, ItemFunction};
use crate::compiler::variant::{Crowd, Geometry, Variant};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// One lane's private memory, beyond which a vector's would swamp the caches.
const MOST_PRIVATE_BYTES: u64 = 64 << 10;
/// Beyond these many varying instructions, two or four machine vectors gain little and take long to compile.
const MOST_DOUBLED_INSTRUCTIONS: u64 = 500;
const MOST_QUADRUPLED_INSTRUCTIONS: u64 = 80;
/// A gather costs each lane about as much as this many instructions of a loop, counting address arithmetic.
const INSTRUCTIONS_PER_GATHER: usize = 10;

pub struct Choice {
    pub lanes: u64,
    pub reason: &'static str,
}

pub fn choose(order: &Order, shapes: &Shapes, item: &ItemFunction, cpu: &Cpu, variant: &Variant) -> Choice {
    let choice = |lanes, reason| Choice { lanes, reason };
    if order.loops().any(|nodes| may_wait_for_others(order, nodes)) {
        return choice(1, "a loop may wait for another work-item, which would never run in lock-step");
    }
    if frame_offsets(&item.objects, 1).last().is_some_and(|&bytes| bytes > MOST_PRIVATE_BYTES) {
        return choice(1, "its private arrays are large");
    }
    if let Some(lanes) = variant.lanes {
        return choice(u64::from(lanes).next_power_of_two().min(MOST_LANES), "the launch asks for them");
    }

    let is_innermost =
        |nodes: &Range<usize>| order.loops().all(|other| other.start <= nodes.start || other.start >= nodes.end);
    let mut innermost = order.loops().filter(is_innermost).peekable();
    if matches!(variant.geometry, Geometry::Flat { .. })
        && innermost.peek().is_some()
        && innermost.all(|nodes| walks_own_range(order, shapes, nodes))
    {
        return choice(1, "its loops do little but gather, each lane for a time of its own");
    }

    let native = cpu.native_lanes();
    let most = match (variant.geometry, variant.local_size) {
        _ if variant.crowd == Crowd::One => 1,
        (Geometry::Flat { .. }, _) if variant.crowd == Crowd::Many => MOST_LANES,
        (Geometry::Flat { .. }, _) | (_, None) => native,
        (geometry, Some(local)) => {
            let row = geometry.group_extent(local)[0] as u64;
            if row < native { row.next_power_of_two() } else { native.max(1 << row.trailing_zeros()) }
        }
    };
    let wanted = native * vectors_at_once(order, shapes, cpu);
    match most < wanted {
        true => choice(most, "its rows of work-items are short"),
        false if wanted > native => choice(wanted, "several machine vectors hide each other's latency"),
        false => choice(native, "they fill one machine vector"),
    }
}

/// More vectors hide latency and share the scalar work, until they no longer fit the registers.
fn vectors_at_once(order: &Order, shapes: &Shapes, cpu: &Cpu) -> u64 {
    let varies = |value: &Value| !shapes.of(*value).is_exact();
    let words = |value: Value| u64::from(value.ty().bits().div_ceil(32));
    let size: u64 = order.all_instructions().filter(varies).map(words).sum();
    let accesses =
        || order.all_instructions().filter_map(Access::of).filter(|it| shapes.of(it.offset) != Shape::Uniform);
    let widest_access = accesses().map(|access| access.bytes().div_ceil(4)).max().unwrap_or(0);
    let carried = |nodes: Range<usize>| -> u64 {
        let header = order.nodes[nodes.start].block.expect("a header");
        header.phis().into_iter().filter(varies).map(words).sum()
    };
    let most_carried = order.loops().map(carried).max();

    // Of the lanes that retry a compare-and-swap on one address, one succeeds in each round.
    let contends = order
        .all_instructions()
        .filter_map(Access::of)
        .any(|it| it.kind == AccessKind::Atomic(AtomicKind::CompareSwap) && shapes.of(it.offset) == Shape::Uniform);
    if contends || size > MOST_DOUBLED_INSTRUCTIONS || 4 * widest_access > cpu.vector_registers() {
        return 1;
    }
    let is_light_loop = most_carried.is_some_and(|words| 4 * (words + 2) <= cpu.vector_registers());
    let doubles =
        order.all_instructions().filter(varies).filter(|&it| words(it) > 1 && it.is_a(Opcode::LLVMPHI)).count();
    if is_light_loop && doubles == 0 && size <= MOST_QUADRUPLED_INSTRUCTIONS { 4 } else { 2 }
}

/// Whether a loop does little but walk a range of its own in each lane, as over a row of a sparse matrix. One lane
/// reads such a range in order, and wastes no time on lanes whose range has ended.
fn walks_own_range(order: &Order, shapes: &Shapes, nodes: Range<usize>) -> bool {
    let [body, _end] = &order.nodes[nodes.clone()] else { return false };
    let is_scattered = |&it: &Value| {
        Access::of(it).is_some_and(|it| it.space == Space::Global && shapes.of(it.offset) == Shape::Varying)
    };
    let gathers = order.instructions(nodes.clone()).filter(is_scattered).count();
    let is_counted = |condition: Value| {
        shapes.of(condition) != Shape::Uniform && !depends_on(order, &nodes, condition, &|it| Access::of(it).is_some())
    };
    body.block.and_then(|block| block.terminator().condition()).is_some_and(is_counted)
        && gathers >= 2
        && order.instructions(nodes).count() <= INSTRUCTIONS_PER_GATHER * gathers
}

/// Whether a value is computed, within `nodes`, from one that `is_source` picks.
fn depends_on(order: &Order, nodes: &Range<usize>, value: Value, is_source: &dyn Fn(Value) -> bool) -> bool {
    let (mut pending, mut seen) = (vec![value], FxHashSet::default());
    while let Some(value) = pending.pop() {
        if order.node_of(value).is_some_and(|node| nodes.contains(&node)) && seen.insert(value) {
            if is_source(value) {
                return true;
            }
            pending.extend(value.operands());
        }
    }
    false
}

/// Whether a loop reads one shared address again and again, other than to retry a compare-and-swap.
fn may_wait_for_others(order: &Order, nodes: Range<usize>) -> bool {
    let depends_on = |value, is_source: &dyn Fn(Value) -> bool| depends_on(order, &nodes, value, is_source);
    let is_carried = |value: Value| value.is_a(Opcode::LLVMPHI) && order.node_of(value) == Some(nodes.start);
    let polls =
        order.instructions(nodes.clone()).filter_map(|call| Some((call, Access::of(call)?))).filter(|(_, access)| {
            !matches!(access.kind, AccessKind::Load | AccessKind::Store) && access.space != Space::Private
        });
    let polls: Vec<(Value, Access)> = polls.collect();
    let conditions = || order.instructions(nodes.clone()).filter_map(Value::condition);

    // A retry expects what it last read there, whether in this iteration or the one before.
    let is_retried = |place: &Access| {
        let at_place =
            |value: Value| Access::of(value).is_some_and(|it| (it.object, it.offset) == (place.object, place.offset));
        polls.iter().any(|(call, access)| {
            access.kind == AccessKind::Atomic(AtomicKind::CompareSwap)
                && at_place(*call)
                && depends_on(access.values[0], &at_place)
        })
    };
    polls.iter().any(|(call, access)| {
        !depends_on(access.offset, &is_carried)
            && !is_retried(access)
            && conditions().any(|condition| depends_on(condition, &|value| value == *call))
    })
}
