//! Redundant check elimination, where a work-item comes back to a place and nothing between orders work-items.
//!
//! - An access that a loop repeats races with just what the first does, so only that is announced.
//! - In an *update*, such as `a[i] += x`, the store's announcement stands for the load's too.

use crate::abi::AccessKind;
use crate::compiler::ir::{Access, Function, Loop, Op, Purpose, Type, Value};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

/// For each such access, a new value that is true in its loop's first iteration.
pub fn add_first_iteration_flags(function: &mut Function) -> FxHashMap<Value, Value> {
    let mut flags = FxHashMap::default();
    for of in function.loops().filter(|of| !function.any_in(of.blocks(), may_order)).collect_vec() {
        let repeated = repeated_accesses(function, of);
        if !repeated.is_empty() {
            let [no, yes] = [0, 1].map(|it| function.scalar(Type::BOOL, it));
            let phi = Op::Phi(smallvec![(function[of.header].predecessors[0], yes), (of.end, no)]);
            let is_first = function.insert_before(function[of.header].instructions[0], Type::BOOL, phi);
            flags.extend(repeated.into_iter().map(|access| (access, is_first)));
        }
    }
    flags
}

/// Each update's load and store. They are on one line, which a report names.
pub fn updates(function: &Function) -> Vec<(Value, Value)> {
    let mut updates = Vec::new();
    for block in function.blocks() {
        let mut loads = FxHashMap::default();
        for &value in &function[block].instructions {
            if may_order(function.op(value)) {
                loads.clear();
            } else if let Some(access) = function.access(value) {
                let place = (access.object, access.offset, access.bytes(), access.location.file, access.location.line);
                match access.kind {
                    AccessKind::Load => _ = loads.insert(place, value),
                    _ => updates.extend(loads.remove(&place).map(|load| (load, value))),
                }
            }
        }
    }
    updates
}

fn may_order(op: &Op) -> bool {
    match op {
        Op::Access(access) => access.is_indivisible() || access.is_volatile || access.purpose == Purpose::AsyncCopy,
        op => op.suspends() || matches!(op, Op::SubGroupBarrier(_)),
    }
}

/// Whether a store races can depend on its value, but not where the loop also reads the place.
fn repeated_accesses(function: &Function, of: Loop) -> Vec<Value> {
    let is_fixed = |it: &Access| !function.is_in_loop(it.object, of) && !function.is_in_loop(it.offset, of);
    let fixed = function.accesses_in(function.passed_in_each_iteration(of)).filter(|(_, it)| is_fixed(it));
    let by_place = fixed.into_group_map_by(|(_, it)| (it.object, it.offset, it.bytes())).into_values();
    let read = by_place.filter(|accesses| accesses.iter().any(|(_, it)| it.kind == AccessKind::Load));
    read.flatten().map(|(value, _)| value).collect()
}
