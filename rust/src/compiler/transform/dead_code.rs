//! Dead-code elimination. The cost model counts instructions, so none should be left that does nothing.

use crate::compiler::ir::{Function, Value};

pub fn remove_dead_code(function: &mut Function) {
    // Backwards, so that an operand is seen after its users have gone.
    for value in function.instructions().collect::<Vec<Value>>().into_iter().rev() {
        let op = function.op(value);
        if function.users(value).is_empty() && !op.has_side_effect() && !op.is_terminator() {
            function.remove(value);
        }
    }
}
