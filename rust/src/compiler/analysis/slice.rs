//! What a value is computed from within one iteration of a loop: its backward slice.

use crate::compiler::ir::{Function, Loop, Value};
use rustc_hash::FxHashSet;

/// Whether a value is computed, inside the loop, from one that `is_source` picks. It may be one itself.
pub fn depends_on(function: &Function, within: Loop, value: Value, is_source: impl Fn(Value) -> bool) -> bool {
    let (mut pending, mut seen) = (vec![value], FxHashSet::default());
    while let Some(value) = pending.pop() {
        if function.is_in_loop(value, within) && seen.insert(value) {
            if is_source(value) {
                return true;
            }
            pending.extend(function.op(value).operands());
        }
    }
    false
}

/// Whether a value is computed from what the loop carries from one iteration to the next.
pub fn moves_with(function: &Function, within: Loop, value: Value) -> bool {
    depends_on(function, within, value, |it| function.is_carried(it, within))
}
