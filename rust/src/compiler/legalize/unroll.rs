//! Unrolls the short loops that count through a small private array or table, beyond LLVM's own limit. With constant
//! indices, the array turns into registers and the table into constants.

use super::cfg::Cfg;
use super::ops::Op;
use crate::compiler::llvm::{Block, Module, Opcode, Value, address_space};
use crate::compiler::tuning::LegalizeTuning;
use rustc_hash::FxHashSet;

/// Asks LLVM's unroller for such loops, if they are one block. Returns whether there are any.
pub fn mark_array_walks(module: &Module, tuning: &LegalizeTuning, function: Value, budget: &mut usize) -> bool {
    let loops = Cfg::new(function).blocks.into_iter().filter(|block| block.successors().contains(block));
    let indices: Vec<Value> = loops.flat_map(Block::phis).filter(|&phi| indexes_array(module, tuning, phi)).collect();
    let counted = indices
        .iter()
        .zip(function.induction_variables(&indices))
        .filter_map(|(index, variable)| variable.filter(|it| it.step == 1).map(|it| (index.block(), it.trip_count)));
    let mut walks: Vec<(Block, u32)> = counted.collect();
    walks.dedup();

    let before = *budget;
    for (block, iterations) in walks {
        let instructions = block.instructions();
        let has_barrier = instructions.iter().any(|&it| Op::of(it) == Some(Op::Barrier));
        let is_short = (2..=tuning.max_unrolled_iterations).contains(&iterations.into());
        let size = iterations as usize * instructions.len();
        if is_short && !has_barrier && size <= tuning.max_unrolled_instructions.min(*budget) {
            *budget -= size;
            block.terminator().request_unrolling(iterations);
        }
    }
    *budget < before
}

fn indexes_array(module: &Module, tuning: &LegalizeTuning, counter: Value) -> bool {
    use Opcode::*;
    let (mut pending, mut seen) = (vec![counter], FxHashSet::default());
    while let Some(value) = pending.pop() {
        for user in value.users().into_iter().filter(|&user| seen.insert(user)) {
            match user.opcode() {
                Some(LLVMGetElementPtr) if is_in_small_array(module, tuning, user) => return true,
                Some(LLVMAdd | LLVMSub | LLVMMul | LLVMShl | LLVMOr | LLVMSExt | LLVMZExt) => pending.push(user),
                _ => {}
            }
        }
    }
    false
}

fn is_in_small_array(module: &Module, tuning: &LegalizeTuning, mut pointer: Value) -> bool {
    while pointer.is_a(Opcode::LLVMGetElementPtr) {
        pointer = pointer.operand(0);
    }
    let is_local_memory = pointer.ty().address_space() == address_space::LOCAL;
    !is_local_memory
        && super::bulk::variable_type(pointer).is_some_and(|ty| module.size_of(ty) <= tuning.max_unrolled_array_bytes)
}
