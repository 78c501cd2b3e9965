//! What a value is computed from: its backward slice.

use crate::compiler::ir::{Function, Loop, Value};
use rustc_hash::FxHashSet;

/// Whether a value is computed from one that `is_source` picks, by way of those that `is_followed` picks. It may be one
/// itself.
pub fn depends_through(
    function: &Function,
    value: Value,
    is_followed: impl Fn(Value) -> bool,
    is_source: impl Fn(Value) -> bool,
) -> bool {
    let (mut pending, mut seen) = (vec![value], FxHashSet::default());
    while let Some(value) = pending.pop() {
        if is_followed(value) && seen.insert(value) {
            if is_source(value) {
                return true;
            }
            pending.extend(function.op(value).operands());
        }
    }
    false
}

/// As [`depends_through`], inside the loop.
pub fn depends_on(function: &Function, within: Loop, value: Value, is_source: impl Fn(Value) -> bool) -> bool {
    depends_through(function, value, |it| function.is_in_loop(it, within), is_source)
}

/// Whether a value is computed from what the loop carries from one iteration to the next.
pub fn moves_with(function: &Function, within: Loop, value: Value) -> bool {
    depends_on(function, within, value, |it| function.is_carried(it, within))
}
