//! Chooses how many work-items run at once.

use super::flow::is_divergent;
use super::loop_kinds::{streams_along_row, walks_own_range};
use super::order::Order;
use super::shape::{Shape, Shapes};
use crate::abi::{AccessKind, AtomicKind, Geometry, MAX_LANES, frame_offsets};
use crate::compiler::cpu::Cpu;
use crate::compiler::legalize::{Access, ItemFunction};
use crate::compiler::llvm::{Opcode, Value};
use crate::compiler::spec::{SizeClass, Spec};
use std::ops::Range;

/// One lane's private memory, beyond which a vector's would swamp the caches.
const MOST_PRIVATE_BYTES: u64 = 64 << 10;
/// Beyond these many varying instructions, two or four machine vectors gain little and take long to compile.
const MOST_DOUBLED_INSTRUCTIONS: u64 = 500;
const MOST_QUADRUPLED_INSTRUCTIONS: u64 = 80;
const ASKED: &str = "the launch asks for them";

pub struct Choice {
    pub lanes: u64,
    pub reason: &'static str,
    /// Other numbers of lanes that may be faster on some data, the most promising first.
    pub rivals: Vec<u32>,
}

/// Why a kernel runs on one lane.
#[derive(Clone, Copy)]
pub struct Single {
    reason: &'static str,
    /// Whether that is only likely to be faster.
    is_guess: bool,
}

pub fn has_large_private_objects(item: &ItemFunction) -> bool {
    frame_offsets(&item.objects, 1).last().is_some_and(|&bytes| bytes > MOST_PRIVATE_BYTES)
}

pub fn reason_for_one(
    order: &Order,
    shapes: &Shapes,
    item: &ItemFunction,
    spec: &Spec,
    asked: Option<u32>,
    spins: bool,
) -> Option<Single> {
    let (must, guess) =
        (|reason| Some(Single { reason, is_guess: false }), |reason| Some(Single { reason, is_guess: true }));
    let innermost: Vec<_> = order.loops().filter(|nodes| order.is_innermost(nodes)).collect();
    let all_loops = |are: fn(&Order, &Shapes, Range<usize>) -> bool| {
        !innermost.is_empty() && innermost.iter().all(|nodes| are(order, shapes, nodes.clone()))
    };
    if spins {
        must("a loop may wait for another work-item, which would never run in lock-step")
    } else if has_large_private_objects(item) {
        must("its private arrays are large")
    } else if asked.is_some() {
        must(ASKED).filter(|_| asked == Some(1))
    } else if spec.size_class == SizeClass::One {
        must("the launch has one work-item")
    } else if !matches!(spec.geometry, Geometry::Flat { .. }) {
        None
    } else if order.all_instructions().filter_map(Access::of).any(|access| is_long_vector(shapes, &access)) {
        guess("its own vectors have many small components, which are costly to spread over lanes")
    } else if all_loops(walks_own_range) {
        guess("its loops do little but gather, each lane for a time of its own")
    } else if all_loops(streams_along_row) {
        guess("each work-item walks along memory, so its loops are vectorized instead")
    } else {
        None
    }
}

fn is_long_vector(shapes: &Shapes, access: &Access) -> bool {
    access.components >= 8
        && access.component_bytes() <= 2
        && access.kind == AccessKind::Store
        && shapes.of(access.offset) != Shape::Uniform
}

/// `single` is what [`reason_for_one`] gave.
pub fn choose(
    order: &Order,
    shapes: &Shapes,
    cpu: &Cpu,
    spec: &Spec,
    asked: Option<u32>,
    single: Option<Single>,
) -> Choice {
    let (many, reason) = match asked {
        Some(lanes) => (u64::from(lanes).next_power_of_two().min(MAX_LANES), ASKED),
        None => best_vector(order, shapes, cpu, spec),
    };
    let modest = 2 * cpu.native_lanes();
    let (lanes, reason) = match single {
        Some(single) => (1, single.reason),
        None if asked.is_none() && spec.size_class == SizeClass::Modest && many > modest => {
            (modest, "the launch is small")
        }
        None => (many, reason),
    };
    let rivals = match single {
        _ if asked.is_some() || !matches!(spec.geometry, Geometry::Flat { .. }) => Vec::new(),
        Some(single) => single.is_guess.then_some(many).into_iter().collect(),
        None => {
            let narrower = narrower_rivals(order, shapes, cpu).into_iter().filter(|&rival| rival < lanes);
            narrower.chain((many > lanes).then_some(many)).collect()
        }
    };
    Choice { lanes, reason, rivals: rivals.into_iter().map(|lanes| lanes as u32).collect() }
}

/// Lanes that wait for each other, or that take turns, gain or lose according to the data.
fn narrower_rivals(order: &Order, shapes: &Shapes, cpu: &Cpu) -> Vec<u64> {
    let takes_turns = |instruction: Value| match Access::of(instruction) {
        Some(access) => {
            shapes.of(access.offset) == Shape::Varying || access.kind == AccessKind::Atomic(AtomicKind::CompareSwap)
        }
        None => {
            instruction.is_division()
                && !shapes.of(instruction).is_exact()
                && (instruction.ty().bits() > 32 || !instruction.operand(1).is_constant())
        }
    };
    let takes_turns = order.usual_instructions().any(takes_turns);

    let waits = order
        .loops()
        .filter(|nodes| order.is_usual(nodes.start))
        .any(|nodes| order.exits(&nodes).any(|it| is_divergent(order, shapes, it)));
    takes_turns.then_some(1).into_iter().chain((takes_turns || waits).then(|| cpu.native_lanes())).collect()
}

fn best_vector(order: &Order, shapes: &Shapes, cpu: &Cpu, spec: &Spec) -> (u64, &'static str) {
    let native = cpu.native_lanes();
    let most = match (spec.geometry, spec.local_size) {
        (Geometry::Flat { .. }, _) if matches!(spec.size_class, SizeClass::Modest | SizeClass::Many) => MAX_LANES,
        (Geometry::Flat { .. }, _) | (_, None) => native,
        (geometry, Some(local)) => {
            let row = geometry.group_extent(local)[0] as u64;
            if row < native { row.next_power_of_two() } else { native.max(1 << row.trailing_zeros()) }
        }
    };
    let wanted = native * vectors_at_once(order, shapes, cpu);
    match most < wanted {
        true => (most, "its rows of work-items are short"),
        false if wanted > native => (wanted, "several machine vectors hide each other's latency"),
        false => (native, "they fill one machine vector"),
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
    let most_carried = order.loops().filter(|nodes| order.is_usual(nodes.start)).map(carried).max();

    // Of the lanes that retry a compare-and-swap on one address, one succeeds in each round.
    let contends = order
        .all_instructions()
        .filter_map(Access::of)
        .any(|it| it.kind == AccessKind::Atomic(AtomicKind::CompareSwap) && shapes.of(it.offset) == Shape::Uniform);
    let is_crowded = most_carried.is_some_and(|words| words + 4 > cpu.vector_registers());
    if contends || is_crowded || size > MOST_DOUBLED_INSTRUCTIONS || 4 * widest_access > cpu.vector_registers() {
        return 1;
    }
    let is_light_loop = most_carried.is_some_and(|words| 4 * (words + 2) <= cpu.vector_registers());
    let doubles =
        order.all_instructions().filter(varies).filter(|&it| words(it) > 1 && it.is_a(Opcode::LLVMPHI)).count();
    if is_light_loop && doubles == 0 && size <= MOST_QUADRUPLED_INSTRUCTIONS { 4 } else { 2 }
}
