//! Finds the stretches of code that barriers keep apart. Work-items of one group are never in two at once.

use crate::compiler::ir::{Block, Function, Op, Value};
use cranelift_entity::{EntityRef, SecondaryMap};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// Numbers the intervals. Only a barrier whose flags pass `separates` ends one.
pub fn barrier_intervals(function: &Function, separates: impl Fn(Value) -> bool) -> SecondaryMap<Value, usize> {
    // Each block starts in the segment of its own number, and each barrier begins another.
    let mut neighbours: Vec<Vec<usize>> = vec![Vec::new(); function.past_last_block().index()];
    let mut segments = SecondaryMap::new();
    for block in function.blocks() {
        let mut segment = block.index();
        for &instruction in &function[block].instructions {
            if matches!(*function.op(instruction), Op::Barrier { flags, .. } if separates(flags)) {
                segment = neighbours.len();
                neighbours.push(Vec::new());
            }
            segments[instruction] = segment;
        }
        for next in function.successors(block) {
            neighbours[segment].push(next.index());
            neighbours[next.index()].push(segment);
        }
    }
    // An interval is a connected component of segments.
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
    segments.values_mut().for_each(|segment| *segment = interval[*segment].expect("a number"));
    segments
}

/// For the kernel's start and for each barrier, the instructions that can run from there up to the next barrier. Unlike
/// intervals these may overlap, so they keep a loop's body apart from what comes before the loop.
pub fn barrier_regions(function: &Function) -> impl Iterator<Item = Vec<Value>> {
    let is_barrier = |value: Value| matches!(function.op(value), Op::Barrier { .. });
    let behind_barriers = function.blocks().flat_map(move |block| {
        function[block].instructions.iter().positions(move |&it| is_barrier(it)).map(move |at| (block, at + 1))
    });
    std::iter::once((Block::ENTRY, 0)).chain(behind_barriers).map(move |start| {
        let (mut pending, mut entered, mut region) = (vec![start], FxHashSet::default(), Vec::new());
        while let Some((block, first)) = pending.pop() {
            let rest = &function[block].instructions[first..];
            let barrier = rest.iter().position(|&it| is_barrier(it));
            region.extend(&rest[..barrier.unwrap_or(rest.len())]);
            if barrier.is_none() {
                pending.extend(function.successors(block).iter().filter(|&&it| entered.insert(it)).map(|&it| (it, 0)));
            }
        }
        region
    })
}

/// For each barrier and each return, the instructions from which a work-item can get there with no other barrier
/// between.
pub fn barrier_approaches(function: &Function) -> impl Iterator<Item = Vec<Value>> {
    let is_barrier = |value: Value| matches!(function.op(value), Op::Barrier { .. });
    let ends = function.blocks().flat_map(move |block| {
        let instructions = &function[block].instructions;
        let exit = function.successors(block).is_empty().then_some(instructions.len());
        instructions.iter().positions(move |&it| is_barrier(it)).chain(exit).map(move |at| (block, at))
    });
    ends.map(move |end| {
        let (mut pending, mut entered, mut approach) = (vec![end], FxHashSet::default(), Vec::new());
        while let Some((block, end)) = pending.pop() {
            let before = &function[block].instructions[..end];
            let barrier = before.iter().rposition(|&it| is_barrier(it));
            approach.extend(&before[barrier.map_or(0, |at| at + 1)..]);
            if barrier.is_none() {
                let earlier = function[block].predecessors.iter().filter(|&&it| entered.insert(it));
                pending.extend(earlier.map(|&it| (it, function[it].instructions.len())));
            }
        }
        approach
    })
}
