//! Unrolls the short loops that count through a small private array or table, beyond LLVM's own limit. With constant
//! indices, the array turns into registers and the table into constants.

use super::bulk::{root, variable_type};
use super::cfg::Cfg;
use super::ops::Op;
use super::promote::variables;
use crate::compiler::llvm::{Block, InductionVariable, Module, Opcode, Value, address_space};
use crate::compiler::tuning::LegalizeTuning;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// A loop that repeats a few times, whatever the data.
struct ShortLoop {
    blocks: Vec<Block>,
    latch: Block,
    counters: Vec<(Value, InductionVariable)>,
}

/// Asks LLVM's unroller for such loops. Returns whether there are any.
pub fn mark_array_walks(module: &Module, tuning: &LegalizeTuning, function: Value, budget: &mut usize) -> bool {
    if *budget == 0 {
        return false;
    }
    let (loops, before, mut marked) = (short_loops(module, tuning, function), *budget, FxHashSet::default());
    let counters: FxHashSet<Value> = loops.iter().flat_map(|it| &it.counters).map(|&(phi, _)| phi).collect();
    let is_counted = |&it: &Value| is_small_array(module, tuning, it) && is_indexed_by(it, &counters);
    let counted: FxHashSet<Value> = variables(function).into_iter().filter(is_counted).collect();
    for of in &loops {
        let instructions: Vec<Value> = of.blocks.iter().flat_map(|block| block.instructions()).collect();
        let Some(iterations) = of.counters.iter().map(|(_, it)| it.trip_count).find(|&it| it > 1) else { continue };
        let size = iterations as usize * instructions.len();
        let walks_array = |&(phi, it): &(Value, InductionVariable)| {
            it.step == 1 && it.trip_count > 1 && indexes_array(module, tuning, phi)
        };
        let frees_array = || instructions.iter().any(|&it| has_variable_index(it) && counted.contains(&root(it)));
        let pays = || match of.blocks.len() {
            1 => of.counters.iter().any(walks_array),
            // Branches are dear to compile, so nothing else may keep the array in memory.
            _ => frees_array() && unrolled_size(of, &loops) <= *budget,
        };
        if size <= tuning.max_unrolled_instructions.min(*budget)
            && !instructions.iter().any(|&it| Op::of(it) == Some(Op::Barrier))
            // An outer loop waits for the next round.
            && !of.blocks.iter().any(|block| marked.contains(block))
            && pays()
        {
            *budget -= size;
            marked.extend(of.blocks.iter().copied());
            of.latch.terminator().request_unrolling(iterations);
        }
    }
    *budget < before
}

/// Inner loops first. There are none unless some counter indexes a small array.
fn short_loops(module: &Module, tuning: &LegalizeTuning, function: Value) -> Vec<ShortLoop> {
    let cfg = Cfg::new(function);
    let back_edges = cfg.back_edges();
    let phis: Vec<Value> = back_edges.iter().flat_map(|&(header, _)| cfg.blocks[header].phis()).collect();
    if !phis.iter().any(|&phi| indexes_array(module, tuning, phi)) {
        return Vec::new();
    }
    let is_short = |it: &InductionVariable| i64::from(it.max_trip_count) <= tuning.max_unrolled_iterations;
    let analysed = phis.iter().zip(function.induction_variables(&phis));
    let mut by_header =
        analysed.filter_map(|(&phi, it)| Some((phi.block(), (phi, it.filter(is_short)?)))).into_group_map();
    let short_loop = |&(header, latch): &(usize, usize)| {
        let counters = by_header.remove(&cfg.blocks[header])?;
        let blocks = cfg.natural_loop(header, latch).into_iter().map(|it| cfg.blocks[it]).collect();
        Some(ShortLoop { blocks, latch: cfg.blocks[latch], counters })
    };
    back_edges.iter().filter_map(short_loop).sorted_by_key(|it| it.blocks.len()).collect()
}

/// At most, once its inner loops are unrolled too.
fn unrolled_size(nest: &ShortLoop, all: &[ShortLoop]) -> usize {
    let size = |block: &Block| {
        let around = all.iter().filter(|it| it.blocks.len() <= nest.blocks.len() && it.blocks.contains(block));
        around
            .map(|it| it.counters[0].1.max_trip_count as usize)
            .fold(block.instructions().len(), usize::saturating_mul)
    };
    nest.blocks.iter().map(size).fold(0, usize::saturating_add)
}

fn has_variable_index(instruction: Value) -> bool {
    instruction.is_a(Opcode::LLVMGetElementPtr) && instruction.operands()[1..].iter().any(|it| !it.is_constant())
}

/// Whether all indices into a variable come from `counters` and constants.
fn is_indexed_by(variable: Value, counters: &FxHashSet<Value>) -> bool {
    let (mut pending, mut indices, mut seen) = (vec![variable], Vec::new(), FxHashSet::default());
    while let Some(pointer) = pending.pop() {
        for element in pointer.users().into_iter().filter(|it| it.is_a(Opcode::LLVMGetElementPtr)) {
            indices.extend(element.operands().into_iter().skip(1));
            pending.push(element);
        }
    }
    while let Some(index) = indices.pop() {
        if is_index_arithmetic(index) {
            indices.extend(index.operands().into_iter().filter(|&it| seen.insert(it)));
        } else if !index.is_constant() && !counters.contains(&index) {
            return false;
        }
    }
    true
}

fn is_index_arithmetic(value: Value) -> bool {
    use Opcode::*;
    matches!(value.opcode(), Some(LLVMAdd | LLVMSub | LLVMMul | LLVMShl | LLVMOr | LLVMSExt | LLVMZExt))
}

fn indexes_array(module: &Module, tuning: &LegalizeTuning, counter: Value) -> bool {
    let (mut pending, mut seen) = (vec![counter], FxHashSet::default());
    while let Some(value) = pending.pop() {
        for user in value.users().into_iter().filter(|&user| seen.insert(user)) {
            if user.is_a(Opcode::LLVMGetElementPtr) && is_small_array(module, tuning, root(user)) {
                return true;
            }
            pending.extend(is_index_arithmetic(user).then_some(user));
        }
    }
    false
}

fn is_small_array(module: &Module, tuning: &LegalizeTuning, pointer: Value) -> bool {
    let is_local_memory = pointer.ty().address_space() == address_space::LOCAL;
    !is_local_memory && variable_type(pointer).is_some_and(|ty| module.size_of(ty) <= tuning.max_unrolled_array_bytes)
}
