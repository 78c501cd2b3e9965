//! Computes on superword packs. A pack's vector holds its first lane's members, then the second's, and so on. One that
//! is the same in all lanes may hold just the first.

use super::arithmetic::build_operation;
use super::values::Values;
use crate::compiler::ir;
use crate::compiler::llvm::{Type, Value};
use crate::compiler::plan::{Pack, PackOperand};

pub fn pack_type(values: &Values, pack: &Pack) -> Type {
    values.scalar_type(pack.members[0]).vector(pack.size * if pack.is_uniform { 1 } else { values.simd.lanes })
}

pub fn compute_pack(values: &Values, leader: ir::Value, pack: &Pack) -> Value {
    let operands = (0..pack.operands.len()).map(|index| operand_of(values, pack, index)).collect();
    build_operation(values.simd.builder, values.function.op(leader), pack_type(values, pack), operands)
}

/// With as many lanes as the pack has.
pub fn operand_of(values: &Values, pack: &Pack, index: usize) -> Value {
    let operand = build_operand(values, &pack.operands[index], pack.size);
    if pack.is_uniform { operand } else { values.simd.in_all_lanes(operand, pack.size) }
}

/// With one lane if it is uniform.
pub fn build_operand(values: &Values, operand: &PackOperand, size: u64) -> Value {
    let (simd, builder) = (values.simd, values.simd.builder);
    match *operand {
        PackOperand::Picked(leader, ref places) => {
            let (source, source_size) = values.pack(leader);
            let lanes = 0..source.ty().count() / source_size;
            let picks = lanes.flat_map(|lane| places.iter().map(move |place| lane * source_size + place));
            if places.iter().copied().eq(0..source_size) { source } else { builder.pick(source, picks) }
        }
        PackOperand::Splat(value) if values.is_uniform(value) => builder.splat(values.scalar(value), size),
        PackOperand::Splat(value) => simd.repeat_each(values.plain_vector(value), size),
        PackOperand::Gathered(ref members) if members.iter().all(|&it| values.is_uniform(it)) => {
            builder.assemble(values.scalar_type(members[0]).vector(size), members.iter().map(|&it| values.scalar(it)))
        }
        PackOperand::Gathered(ref members) => {
            simd.interleave(&members.iter().map(|&it| values.plain_vector(it)).collect::<Vec<_>>())
        }
    }
}
