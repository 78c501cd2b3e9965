//! Unrolls the short loops that count through a small private array or table, beyond LLVM's own limit. With constant
//! indices, the array turns into registers and the table into constants.

use super::{Cfg, Op};
use crate::compiler::llvm::{IntPredicate, Module, Opcode, Value};
use rustc_hash::FxHashSet;

const MOST_ITERATIONS: i64 = 16;
const MOST_UNROLLED_INSTRUCTIONS: usize = 700;
/// For all the loops of a kernel, which bounds the time to compile them.
pub const BUDGET_INSTRUCTIONS: usize = 2500;
const MOST_ARRAY_BYTES: u64 = 256;

/// Asks LLVM's unroller for such loops, if they are one block. Returns whether there are any.
pub fn mark_array_walks(module: &Module, function: Value, budget: &mut usize) -> bool {
    let before = *budget;
    for block in Cfg::new(function).blocks.into_iter().filter(|block| block.successors().contains(block)) {
        let instructions = block.instructions();
        let has_barrier = instructions.iter().any(|&it| Op::of(it) == Some(Op::Barrier));
        let Some(iterations) = block.phis().into_iter().find_map(|phi| {
            constant_iterations(phi).filter(|&count| count <= MOST_ITERATIONS && indexes_array(module, phi))
        }) else {
            continue;
        };
        let size = iterations as usize * instructions.len();
        if !has_barrier && size <= MOST_UNROLLED_INSTRUCTIONS.min(*budget) {
            *budget -= size;
            block.terminator().request_unrolling(iterations as u32);
        }
    }
    *budget < before
}

/// Of a loop of one block that counts up by one, from a constant to a constant, and repeats.
pub fn constant_iterations(counter: Value) -> Option<i64> {
    let block = counter.block();
    let mut edges = counter.incoming();
    edges.sort_by_key(|&(_, from)| from == block);
    let [(start, _), (next, _)] = edges[..] else { return None };
    let test = block.terminator().condition().filter(|it| it.is_a(Opcode::LLVMICmp))?;
    let is_counting = next.is_a(Opcode::LLVMAdd)
        && (next.operand(0), next.operand(1).as_int()) == (counter, Some(1))
        && matches!(test.int_predicate(), IntPredicate::LLVMIntSLT | IntPredicate::LLVMIntULT)
        && block.successors()[0] == block;
    let extra = [next, counter].into_iter().position(|tested| tested == test.operand(0))? as i64;
    let [start, end] = [start, test.operand(1)].map(|it| it.as_int());
    let count = end?.checked_sub(start?)?.checked_add(extra)?;
    // As unsigned, a negative start lies past the end.
    let is_counting = is_counting && (start? >= 0 || end? < 0 || test.int_predicate() == IntPredicate::LLVMIntSLT);
    (is_counting && (2..=i32::MAX.into()).contains(&count)).then_some(count)
}

fn indexes_array(module: &Module, counter: Value) -> bool {
    use Opcode::*;
    let (mut pending, mut seen) = (vec![counter], FxHashSet::default());
    while let Some(value) = pending.pop() {
        for user in value.users().into_iter().filter(|&user| seen.insert(user)) {
            match user.opcode() {
                Some(LLVMGetElementPtr) if is_in_small_array(module, user) => return true,
                Some(LLVMAdd | LLVMSub | LLVMMul | LLVMShl | LLVMOr | LLVMSExt | LLVMZExt) => pending.push(user),
                _ => {}
            }
        }
    }
    false
}

fn is_in_small_array(module: &Module, mut pointer: Value) -> bool {
    while pointer.is_a(Opcode::LLVMGetElementPtr) {
        pointer = pointer.operand(0);
    }
    let is_local_memory = pointer.ty().address_space() == 3;
    !is_local_memory && super::bulk::variable_type(pointer).is_some_and(|ty| module.size_of(ty) <= MOST_ARRAY_BYTES)
}
