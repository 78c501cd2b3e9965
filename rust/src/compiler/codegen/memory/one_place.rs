//! Loads and stores at one place for all lanes.

use super::context::AccessContext;
use crate::compiler::codegen::active::Active;
use crate::compiler::llvm::Value;

/// What a packed store writes. It is put together once, for the fast and the slow path.
pub fn packed_operands(context: AccessContext) -> Option<Value> {
    let AccessContext { active: Active { builder, values, .. }, access, plan } = context;
    let scalars = access.values.iter().map(|&value| values.scalar(value));
    (plan.is_packed && access.kind.writes())
        .then(|| builder.assemble(context.component().vector(access.components), scalars))
}

pub fn load_packed(context: AccessContext, place: Value) -> Vec<Value> {
    let (builder, components) = (context.active.builder, context.access.components);
    let whole = context.load(context.component().vector(components), place);
    (0..components).map(|index| builder.member(whole, index)).collect()
}

/// Returns the scalars read. Of the lanes that store, the last one wins.
pub fn access_one_place(context: AccessContext, first: Value, packed: Option<Value>) -> Vec<Value> {
    let AccessContext { active, access, plan } = context;
    let Active { builder, values, .. } = active;
    let place = |index: u64| builder.offset_by(first, index * access.component_bytes());
    match packed {
        Some(whole) => _ = builder.store(whole, first),
        None if access.kind.writes() => {
            for (index, &value) in (0..).zip(&access.values) {
                let last =
                    if values.is_uniform(value) { values.scalar(value) } else { active.last_of(values.vector(value)) };
                builder.store(last, place(index));
            }
        }
        None if plan.is_packed => return load_packed(context, first),
        None => return (0..access.components).map(|index| context.load(context.component(), place(index))).collect(),
    }
    Vec::new()
}
