//! Scalar promotion: keeps `out[i] += …` in a register while its loop runs, which LLVM can't do for opaque accesses.

use crate::abi::AccessKind;
use crate::compiler::analysis::alias::Aliasing;
use crate::compiler::ir::{Access, Block, Function, Loop, Op, Type, Value};
use rustc_hash::FxHashSet;
use smallvec::smallvec;

/// Returns whether any place was promoted.
pub fn promote_scalars(function: &mut Function, distinct_buffers: bool) -> bool {
    let mut has_changed = false;
    // Inner loops come first, so that a place may move out of several.
    for of in function.loops().collect::<Vec<_>>().into_iter().rev() {
        let Some(exit) = only_exit(function, of).filter(|_| !function.any_in(of.blocks(), is_ordered)) else {
            continue;
        };
        while let Some(accesses) = promotable_place(Aliasing { function, distinct_buffers }, of) {
            promote(function, of, exit, &accesses);
            has_changed = true;
        }
    }
    has_changed
}

/// Whether another work-item, or the runtime, may look at memory here.
fn is_ordered(op: &Op) -> bool {
    match op {
        Op::Access(access) => access.is_volatile || !matches!(access.kind, AccessKind::Load | AccessKind::Store),
        op => op.has_side_effect(),
    }
}

/// The block behind a loop that only its latch leaves, if the loop has that block and the one before it to itself.
fn only_exit(function: &Function, of: Loop) -> Option<Block> {
    let exit = function.successors(of.latch()).iter().copied().find(|&block| !of.contains(block))?;
    let is_simple = function.exiting_blocks(of).eq([of.latch()])
        && function[exit].predecessors == [of.latch()]
        && function.successors(function[of.header].predecessors[0]) == [of.header];
    is_simple.then_some(exit)
}

/// In order, the accesses to a place that each iteration stores to, and that nothing else in the loop can reach.
fn promotable_place(aliasing: Aliasing, of: Loop) -> Option<Vec<Value>> {
    let function = aliasing.function;
    let always_run: Vec<Block> = function.passed_in_each_iteration(of).collect();
    let is_fixed = |it: &Access| !function.is_in_loop(it.object, of) && !function.is_in_loop(it.offset, of);
    let place = |it: &Access| (it.object, it.offset, it.component_bits, it.components);
    let mut stores = function.accesses_in(of.blocks()).filter(|(_, it)| it.kind == AccessKind::Store && is_fixed(it));
    stores.find_map(|(_, store)| {
        let is_same_place = |(value, access): (Value, &Access)| {
            (place(access) == place(store) && always_run.contains(&function[value].block?)).then_some(value)
        };
        let overlapping = function.accesses_in(of.blocks()).filter(|(_, other)| aliasing.may_overlap(store, other));
        overlapping.map(is_same_place).collect::<Option<Vec<Value>>>().filter(|it| is_unobserved(function, of, it))
    })
}

/// A place out of bounds reads as 0 each time, unlike a register. So what is loaded may only be stored there again.
fn is_unobserved(function: &Function, of: Loop, accesses: &[Value]) -> bool {
    let (mut pending, mut seen) = (accesses.to_vec(), FxHashSet::from_iter(accesses.iter().copied()));
    while let Some(value) = pending.pop() {
        for &user in function.users(value).iter().filter(|&&user| seen.insert(user)) {
            let op = function.op(user);
            if op.has_side_effect() || op.is_terminator() || !function.is_in_loop(user, of) {
                return false;
            }
            pending.push(user);
        }
    }
    true
}

fn promote(function: &mut Function, of: Loop, exit: Block, accesses: &[Value]) {
    let access = |function: &Function, value: Value| function.access(value).expect("an access").clone();
    let (first, before) = (access(function, accesses[0]), function[of.header].predecessors[0]);
    let ty = Type::Int(first.component_bits);
    let last_store = |function: &Function| {
        accesses.iter().rev().map(|&it| access(function, it)).find(|it| it.kind == AccessKind::Store).expect("a store")
    };

    // What the place holds, as each access finds it.
    let mut held = Vec::new();
    if first.kind == AccessKind::Load {
        let end = function.terminator(before);
        let initial = function.insert_before(end, first.result_type(), Op::Access(Box::new(first)));
        for (index, last) in (0..).zip(last_store(function).values) {
            let start = function.insert_before(end, ty, Op::Component(initial, index));
            let carried = Op::Phi(smallvec![(before, start), (of.end, last)]);
            held.push(function.insert_before(function[of.header].instructions[0], ty, carried));
        }
    }
    for &value in accesses {
        if function.ty(value) == Type::Void {
            held = access(function, value).values;
        }
        for user in function.users(value).to_vec() {
            let Op::Component(_, index) = *function.op(user) else { unreachable!("only a component uses an access") };
            function.replace_uses(user, held[index as usize]);
            function.remove(user);
        }
    }

    let mut store = last_store(function);
    for value in &mut store.values {
        *value = function.insert_before(function[exit].instructions[0], ty, Op::Phi(smallvec![(of.latch(), *value)]));
    }
    let first_statement = function[exit].instructions[function.phis(exit).len()];
    function.insert_before(first_statement, Type::Void, Op::Access(Box::new(store)));
    accesses.iter().for_each(|&value| function.remove(value));
}
