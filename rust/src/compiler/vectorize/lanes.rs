//! Chooses how many work-items run at once.

use super::order::Order;
use super::shape::{Shape, Shapes};
use crate::compiler::cpu::Cpu;
use crate::compiler::layout::{AccessKind, AtomicKind, MOST_LANES, Space, frame_offsets};
use crate::compiler::llvm::{Opcode, Value};
use crate::compiler::middle::{Access, ItemFunction};
use crate::compiler::variant::{Geometry, Variant};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// One lane's private memory, beyond which a vector's would swamp the caches.
const MOST_PRIVATE_BYTES: u64 = 64 << 10;
/// Varying instructions times machine vectors, beyond which wider code takes too long to compile.
const MOST_WIDENED_INSTRUCTIONS: u64 = 1200;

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

    let native = cpu.native_lanes();
    let most = match (variant.geometry, variant.local_size) {
        (Geometry::Flat { .. }, _) if !variant.is_small => MOST_LANES,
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

fn vectors_at_once(order: &Order, shapes: &Shapes, cpu: &Cpu) -> u64 {
    let varies = |value: &Value| !shapes.of(*value).is_exact();
    let words = |value: Value| u64::from(value.ty().bits().div_ceil(32));
    let size: u64 = order.all_instructions().filter(varies).map(words).sum();
    let is_scattered = |access: &Access| shapes.of(access.offset) == Shape::Varying;
    if order.all_instructions().filter_map(Access::of).any(|access| is_scattered(&access)) {
        return 1;
    }
    let carried = |nodes: Range<usize>| -> u64 {
        let header = order.nodes[nodes.start].block.expect("a header");
        header.phis().into_iter().filter(varies).map(words).sum()
    };
    let registers = order.loops().map(carried).max().unwrap_or(0) + 2;
    let fits =
        |&vectors: &u64| vectors * registers <= cpu.vector_registers() && vectors * size <= MOST_WIDENED_INSTRUCTIONS;
    [4, 2].into_iter().find(fits).unwrap_or(1)
}

/// Whether a loop reads one shared address again and again, other than to retry a compare-and-swap.
fn may_wait_for_others(order: &Order, nodes: Range<usize>) -> bool {
    let within = |value: Value| order.node_of(value).filter(|node| nodes.contains(node));
    let depends_on = |value: Value, is_source: &dyn Fn(Value) -> bool| {
        let (mut pending, mut seen) = (vec![value], FxHashSet::default());
        while let Some(value) = pending.pop() {
            if within(value).is_some() && seen.insert(value) {
                if is_source(value) {
                    return true;
                }
                pending.extend(value.operands());
            }
        }
        false
    };
    let is_carried = |value: Value| value.is_a(Opcode::LLVMPHI) && within(value) == Some(nodes.start);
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
