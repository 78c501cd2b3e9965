//! Loads and stores at one place for all lanes.

use super::context::AccessContext;
use crate::compiler::codegen::active::Active;
use crate::compiler::llvm::Value;

/// Returns the scalars read, or a pack of one lane. Of the lanes that store, the last one wins.
pub fn access_one_place(context: AccessContext, first: Value) -> Vec<Value> {
    let AccessContext { active: active @ Active { builder, values, .. }, access, plan, packed } = context;
    let place = |index: u64| builder.offset_by(first, index * access.component_bytes());
    match packed {
        Some(pack) if pack.ty() == context.tuple() => _ = builder.store(pack, first),
        _ if access.kind.writes() => {
            for (index, &value) in (0..).zip(&access.values) {
                let last =
                    if values.is_uniform(value) { values.scalar(value) } else { active.last_of(values.vector(value)) };
                builder.store(last, place(index));
            }
        }
        _ if plan.is_packed => return vec![context.load(context.tuple(), first)],
        _ => return (0..access.components).map(|index| context.load(context.component(), place(index))).collect(),
    }
    Vec::new()
}
