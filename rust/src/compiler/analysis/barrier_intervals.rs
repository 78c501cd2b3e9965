//! Finds the stretches of code that barriers keep apart. Work-items of one group are never in two at once.

use crate::compiler::ir::{Function, Op, Value};
use cranelift_entity::{EntityRef, SecondaryMap};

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
