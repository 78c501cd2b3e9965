//! Finds the launch's values that would make better code as constants: those that divide, space lanes apart, or
//! steer a loop, and floats that steer anything, as the argument of a `sin` does.

use super::order::Order;
use super::shape::{Shape, Shapes};
use crate::compiler::legalize::Op;
use crate::compiler::llvm::{Opcode, Value};
use crate::compiler::spec::SpecializationCandidate;
use rustc_hash::FxHashSet;

pub fn telling_fields(order: &Order, shapes: &Shapes) -> Vec<SpecializationCandidate> {
    let factors = order.all_instructions().filter_map(|instruction| costly_factor(shapes, instruction)).collect();
    let conditions = |nodes| order.instructions(nodes).filter_map(Value::condition);
    let in_loops = order.loops().flat_map(conditions).collect();
    let is_on_floats = |condition: &Value| condition.is_a(Opcode::LLVMFCmp) && shapes.of(*condition) == Shape::Uniform;
    let on_floats = conditions(0..order.nodes.len()).filter(is_on_floats).collect();

    let (mut seen, mut fields) = (FxHashSet::default(), Vec::new());
    for (mut pending, only_if_small) in [(factors, false), (on_floats, false), (in_loops, true)] {
        while let Some(value) = Vec::pop(&mut pending) {
            let is_scalar_or_index = Value::ty(value).is_int() || shapes.of(value) == Shape::Uniform;
            if value.opcode().is_none() || !is_scalar_or_index || !seen.insert(value) {
                continue;
            }
            match Op::of(value) {
                Some(Op::Argument) if matches!(value.ty().bits(), 8 | 16 | 32 | 64) => {
                    fields.push(SpecializationCandidate {
                        offset: value.operand(0).as_int().expect("a constant") as u64,
                        bytes: u64::from(value.ty().bits() / 8),
                        only_if_small,
                    })
                }
                Some(_) => {}
                None => pending.extend(value.operands()),
            }
        }
    }
    fields
}

/// A uniform operand that divides the lanes' values, or scales evenly spaced ones.
fn costly_factor(shapes: &Shapes, instruction: Value) -> Option<Value> {
    use Opcode::*;
    let is_uniform = |index| shapes.of(instruction.operand(index)) == Shape::Uniform;
    let is_spaced = |index| shapes.of(instruction.operand(index)).stride().is_some_and(|stride| stride != 0);
    let index = match instruction.opcode()? {
        LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem => Some(1).filter(|_| is_uniform(1) && !is_uniform(0)),
        LLVMShl | LLVMLShr | LLVMAShr => Some(1).filter(|_| is_uniform(1) && is_spaced(0)),
        LLVMMul => [0, 1].into_iter().find(|&index| is_uniform(index) && is_spaced(1 - index)),
        _ => None,
    };
    index.map(|index| instruction.operand(index))
}
