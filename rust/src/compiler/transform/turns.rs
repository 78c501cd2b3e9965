//! Marks where a work-item lets the others of its group run: in a spin loop, or to stay in lock-step with them.

use crate::compiler::ir::{Function, Op, Type, Value};

pub fn insert_turns(function: &mut Function, yield_points: &[Value], step_points: &[Value]) {
    for (points, op) in [(yield_points, Op::Yield), (step_points, Op::Step)] {
        for &point in points {
            function.insert_before(point, Type::Void, op.clone());
        }
    }
}
