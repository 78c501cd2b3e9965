//! The values that follow from a launch's arguments and a work-item's ids alone, and so can be computed before it runs.

use super::shape::Shapes;
use crate::compiler::ir::{Function, Op, Value};
use rustc_hash::FxHashSet;

/// Those that are scalars, as `shapes` has it.
pub fn known_ahead(function: &Function, shapes: &Shapes) -> FxHashSet<Value> {
    let mut known = FxHashSet::default();
    for value in function.instructions().filter(|&it| shapes.of(it).is_exact()) {
        let op = function.op(value);
        let is_arithmetic = match *op {
            // Ahead of its block a division must not trap, so it is made only by a positive number.
            Op::Binary(op, _, divisor) if op.is_division() => function.as_int(divisor).is_none_or(|it| it > 0),
            Op::Id(_) | Op::Argument(_) | Op::Binary(..) | Op::Negate(_) | Op::Convert(..) | Op::Select(..) => true,
            Op::Compare(..) | Op::CompareFloats(..) | Op::Intrinsic(..) => true,
            _ => false,
        };
        if is_arithmetic && op.operands().all(|it| function.is_constant(it) || known.contains(&it)) {
            known.insert(value);
        }
    }
    known
}
