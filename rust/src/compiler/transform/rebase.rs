//! Induction-variable substitution for pointers that a kernel advances, as in `p += pitch`.
//!
//! Such an offset is a vector of 64-bit integers, and its phi hides the index that it was made from. Written as its
//! *base* plus a uniform *displacement*, it is planned like `in[i + k * pitch]`. The sums wrap, so the two are equal.

use crate::compiler::analysis::divergence::Divergence;
use crate::compiler::ir::{BinaryOp, Block, Function, Op, Type, Value};
use crate::compiler::tuning::Tuning;
use rustc_hash::{FxHashMap, FxHashSet};

const OFFSET: Type = Type::Int(64);
/// Behind more steps than this, the analyses may not find the base, and how it was made.
const MAX_STEPS: u32 = Tuning::MAX_SEARCH_DEPTH / 2;

/// A value that is its base plus uniform values.
#[derive(Clone, Copy)]
struct Derived {
    base: Value,
    /// The sums since the base, or since a value that is rewritten. 0 for one that is rewritten itself.
    steps: u32,
}

/// Returns whether any offset was rewritten. That leaves dead code.
pub fn rebase_offsets(function: &mut Function, divergence: &Divergence) -> bool {
    let derived = derived_offsets(function, divergence);
    let hidden_bases: FxHashSet<Value> = derived.values().filter(|it| it.steps == 0).map(|it| it.base).collect();
    let has_hidden_base = |value: &Value| derived.get(value).is_some_and(|it| hidden_bases.contains(&it.base));
    let members: Vec<Value> = function.instructions().filter(has_hidden_base).collect();
    let displacements = insert_displacements(function, divergence, &members);
    for &member in members.iter().filter(|it| derived[it].steps == 0) {
        let (block, is_phi) = (function[member].block.expect("an instruction"), function.op(member).is_phi());
        let place = if is_phi { function[block].instructions[function.phis(block).len()] } else { member };
        let sum = Op::Binary(BinaryOp::Add, derived[&member].base, displacements[&member]);
        let sum = function.insert_before(place, OFFSET, sum);
        function.replace_uses(member, sum);
        function.remove(member);
    }
    !members.is_empty()
}

/// For a value that moves another by a uniform amount: the operation, that other, and the amount.
fn step(function: &Function, divergence: &Divergence, value: Value) -> Option<(BinaryOp, Value, Value)> {
    let is_uniform = |it| divergence.shapes.is_uniform(it);
    match *function.op(value) {
        Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), from, by) if is_uniform(by) => Some((op, from, by)),
        Op::Binary(BinaryOp::Add, by, from) if is_uniform(by) => Some((BinaryOp::Add, from, by)),
        _ => None,
    }
}

/// Optimistic: a loop is taken to keep its phi's base until its back edge shows otherwise.
fn derived_offsets(function: &Function, divergence: &Divergence) -> FxHashMap<Value, Derived> {
    let is_vector_offset = |&it: &Value| function.ty(it) == OFFSET && !divergence.shapes.of(it).is_exact();
    let offsets: Vec<Value> = function.instructions().filter(is_vector_offset).collect();
    let mut refuted = FxHashSet::default();
    loop {
        let mut derived: FxHashMap<Value, Derived> = FxHashMap::default();
        for &value in offsets.iter().filter(|it| !refuted.contains(*it)) {
            let origin = |it| derived.get(&it).copied().unwrap_or(Derived { base: it, steps: 0 });
            let found = match step(function, divergence, value) {
                Some((_, from, _)) => Some(Derived { steps: (origin(from).steps + 1) % MAX_STEPS, ..origin(from) }),
                None => base_of_phi(function, divergence, value, |it| origin(it).base)
                    .map(|base| Derived { base, steps: 0 }),
            };
            derived.extend(found.map(|it| (value, it)));
        }
        let base = |it| derived.get(&it).map_or(it, |it| it.base);
        let changes_base =
            |&phi: &Value| function.op(phi).is_phi() && function.op(phi).operands().any(|it| base(it) != base(phi));
        let known = refuted.len();
        refuted.extend(derived.keys().copied().filter(changes_base));
        if refuted.len() == known {
            return derived;
        }
    }
}

/// The one base that comes in by all edges but a back edge, if the lanes come together and can still use it.
fn base_of_phi(
    function: &Function,
    divergence: &Divergence,
    phi: Value,
    base_of: impl Fn(Value) -> Value,
) -> Option<Value> {
    let block = function[phi].block.filter(|_| function.op(phi).is_phi())?;
    let mut bases = function[block].predecessors.iter().map(|&from| function.incoming(phi, from).map(&base_of));
    let base = bases.next()?.filter(|&first| bases.all(|it| it == Some(first)))?;
    let is_usable = !divergence.shapes.of(base).is_exact() && !is_behind_loop_of(function, block, base);
    (is_usable && !divergence.frontiers.is_blended(function, block)).then_some(base)
}

fn is_behind_loop_of(function: &Function, block: Block, value: Value) -> bool {
    function.loops().any(|of| function.is_in_loop(value, of) && !of.contains(block))
}

/// Computes each of `members`, which are in order, a second time with 0 for its base.
fn insert_displacements(
    function: &mut Function,
    divergence: &Divergence,
    members: &[Value],
) -> FxHashMap<Value, Value> {
    let (zero, mut displacements) = (function.i64(0), FxHashMap::default());
    for &member in members {
        let displacement = match step(function, divergence, member) {
            Some((op, from, by)) => match displacements.get(&from) {
                None if op == BinaryOp::Add => by,
                earlier => function.insert_before(member, OFFSET, Op::Binary(op, *earlier.unwrap_or(&zero), by)),
            },
            None => function.insert_before(member, OFFSET, function.op(member).clone()),
        };
        displacements.insert(member, displacement);
    }
    // Only now do the values on the back edges exist.
    for phi in members.iter().filter(|&&it| function.op(it).is_phi()).collect::<Vec<_>>() {
        function.replace_operands(displacements[phi], |it| *displacements.get(&it).unwrap_or(&zero));
    }
    displacements
}
