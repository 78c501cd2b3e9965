//! Keeps the long math functions as calls for a while. LLVM can share a call, or move it out of a loop, but not the
//! branches that it turns into.

use super::names::is_builtin;
use crate::compiler::llvm::{Error, Module, TargetMachine, Tracked, Value};
use crate::compiler::tuning::LegalizeTuning;

/// Far more than the built-ins have. It ends the work if a call can't be inlined.
const MAX_LEVELS: usize = 32;
const SHARE: &str = "early-cse,simplifycfg<sink-common-insts>";

/// Whether a built-in is long, and computes floating-point numbers from its operands alone.
pub fn is_long_math(builtin: Value, tuning: &LegalizeTuning) -> bool {
    let (result, instructions) = (builtin.value_type().result(), builtin.instructions());
    let first = if result.is_struct() { result.member(0) } else { result };
    let calls_on = |instruction: &Value| instruction.callee().is_some() && instruction.called_intrinsic().is_none();
    first.is_float()
        && !first.is_vector()
        && !is_builtin(builtin, "_group_")
        && builtin.parameters().iter().all(|parameter| !parameter.ty().is_pointer())
        && (instructions.len() > tuning.max_short_math_instructions || instructions.iter().any(calls_on))
}

/// Tells LLVM what [`is_long_math`] has found.
pub fn declare_pure(builtin: Value) {
    builtin.set_memory_effects(false, false, false);
    builtin.add_attribute("nounwind");
    builtin.add_attribute("willreturn");
}

/// Inlines the calls that are left, one level at a time, so that `sin(x)` and `cos(x)` share their reduction.
/// Returns whether there were any.
pub fn share_and_inline(
    module: &Module,
    machine: &TargetMachine,
    function: &Tracked<Value>,
    hoist: &str,
) -> Result<bool, Error> {
    let callees =
        || function.get().instructions().into_iter().filter_map(Value::callee).filter(|it| !it.is_declaration());
    let has_any = callees().next().is_some();
    for _ in (0..MAX_LEVELS).take_while(|_| callees().next().is_some()) {
        module.run_passes(&format!("function({SHARE},{hoist})"), machine)?;
        callees().for_each(|callee| callee.add_attribute("alwaysinline"));
        module.run_passes("always-inline,globaldce", machine)?;
    }
    Ok(has_any)
}
