//! Finds the launch's values that would make better code as constants: those that divide, space lanes apart, or
//! steer a loop, and floats that steer anything, as the argument of a `sin` does.

use crate::compiler::analysis::shape::Shapes;
use crate::compiler::ir::{BinaryOp, Function, Op, Value};
use crate::compiler::spec::SpecializationCandidate;
use rustc_hash::FxHashSet;

pub fn specialization_candidates(function: &Function, shapes: &Shapes) -> Vec<SpecializationCandidate> {
    let condition = |block| function.condition(block);
    let compares_floats = |&it: &Value| matches!(function.op(it), Op::CompareFloats(..)) && shapes.is_uniform(it);
    let factors: Vec<Value> = function.instructions().filter_map(|it| costly_factor(function, shapes, it)).collect();
    let on_floats = function.blocks().filter_map(condition).filter(compares_floats).collect();
    let in_loops = function.loops().flat_map(|of| of.blocks()).filter_map(condition).collect();

    let (mut seen, mut candidates) = (FxHashSet::default(), Vec::new());
    for (mut pending, only_if_small) in [(factors, false), (on_floats, false), (in_loops, true)] {
        while let Some(value) = pending.pop() {
            let (op, ty) = (function.op(value), function.ty(value));
            if !(ty.is_int() || shapes.is_uniform(value)) || !seen.insert(value) {
                continue;
            }
            match *op {
                Op::Argument(offset) if matches!(ty.bits(), 8 | 16 | 32 | 64) => {
                    candidates.push(SpecializationCandidate { offset, bytes: u64::from(ty.bits() / 8), only_if_small })
                }
                _ if op.has_side_effect() || op.reads_launch() => {}
                _ => pending.extend(op.operands()),
            }
        }
    }
    candidates
}

/// A uniform operand that divides the lanes' values, or scales evenly spaced ones.
fn costly_factor(function: &Function, shapes: &Shapes, instruction: Value) -> Option<Value> {
    let Op::Binary(op, left, right) = *function.op(instruction) else { return None };
    let scales = |factor, other| shapes.is_uniform(factor) && shapes.of(other).stride().is_some_and(|it| it != 0);
    match op {
        _ if op.is_division() => (shapes.is_uniform(right) && !shapes.is_uniform(left)).then_some(right),
        BinaryOp::Mul if scales(left, right) => Some(left),
        BinaryOp::Mul | BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => scales(right, left).then_some(right),
        _ => None,
    }
}
