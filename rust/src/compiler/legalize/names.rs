//! Tells a program's own names from the built-ins', and recovers how its source spells them.

use crate::compiler::llvm::Value;

/// Keeps a program's own names from meeting ours, or those that the code generator calls.
pub const USER_PREFIX: &str = "user.";

/// Whether `function` is a built-in whose name has this `part`.
pub fn is_builtin(function: Value, part: &str) -> bool {
    let name = function.name();
    !name.starts_with(USER_PREFIX) && name.contains(part)
}

/// Clang puts the function's name before a global's, and inlining puts suffixes behind a variable's.
pub fn source_name(variable: Value) -> String {
    let name = variable.name();
    let name = name.strip_prefix(USER_PREFIX).unwrap_or(&name);
    let mut words = name.split('.').filter(|word| !word.is_empty() && word.parse::<u32>().is_err());
    let word = if variable.is_global_variable() { words.next_back() } else { words.next() };
    word.unwrap_or("a temporary").to_owned()
}
