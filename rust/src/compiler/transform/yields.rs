//! Makes the spin loops yield, so that the work-items which they wait for get to run.

use crate::compiler::ir::{Function, Op, Type, Value};

pub fn insert_yields(function: &mut Function, points: &[Value]) {
    for &point in points {
        function.insert_before(point, Type::Void, Op::Yield);
    }
}
