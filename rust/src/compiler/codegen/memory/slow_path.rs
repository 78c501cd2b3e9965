//! Hands an access's lanes to `exec`, which alone decides what is out of bounds, and reports it.

use super::context::AccessContext;

use crate::abi::{AccessKind, Site, symbol};
use crate::compiler::codegen::active::Active;
use crate::compiler::llvm::Value;

/// Returns what is read, in the form that the fast path has it.
pub fn access_slowly(context: AccessContext, common: Value) -> Vec<Value> {
    let AccessContext { active: Active { builder, simd, values, runtime, vector, mask }, access, plan, .. } = context;
    let (spill, index, object_varies) = (&runtime.spill, plan.address.index, !values.is_uniform(access.object));
    let site = runtime.add_site(Site {
        line: access.location.line,
        kind: access.kind,
        component_bytes: access.component_bytes(),
        components: access.components,
        index: index.map(|index| index.ty),
        scale: index.map_or(0, |index| index.scale),
        step: index.filter(|index| index.is_exact).and_then(|index| index.stride),
        object_varies,
        is_packed: plan.is_packed,
        pattern: plan.pattern(access),
    });

    let (mut first_index, mut object) = (builder.i64(0), builder.i32(0));
    match index {
        Some(index) if index.is_exact => first_index = builder.resize(values.scalar(index.value), 64, false),
        Some(index) => _ = spill.put_indices(context.index_vector(index)),
        None => {}
    }
    match object_varies {
        true => _ = builder.store(values.vector(access.object), spill.objects()),
        false => object = values.scalar(access.object),
    }
    let first_row = spill.reserve(access.components);
    spill.put(&context.operand_vectors());
    runtime.call(symbol::ACCESS, vector.column, &[site, simd.bits(mask), object, common, first_index]);

    let component = context.component();
    let ty = if plan.is_scalar { component } else { component.vector(simd.lanes) };
    match access.kind {
        AccessKind::Store => Vec::new(),
        _ if plan.is_packed => vec![builder.load(component.vector(ty.count() * access.components), first_row)],
        _ => (0..access.components).map(|row| builder.load(ty, spill.row(row, component))).collect(),
    }
}
