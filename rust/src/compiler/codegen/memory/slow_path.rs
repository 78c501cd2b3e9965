//! Hands an access's lanes to `exec`, which alone decides what is out of bounds, and reports it.

use super::context::AccessContext;

use super::one_place::access_one_place;
use crate::abi::{AccessKind, Site, Worker, symbol};
use crate::compiler::codegen::active::Active;
use crate::compiler::llvm::Value;
use std::mem::offset_of;

/// Returns what is read, in the form that the fast path has it.
pub fn access_slowly(context: AccessContext, common: Value) -> Vec<Value> {
    let AccessContext { active: Active { builder, simd, runtime, .. }, access, plan, .. } = context;
    let (component, first) = (context.component(), call_slow_path(context, common));
    let row = |index| builder.load(component.vector(simd.lanes), runtime.spill.row(index, component));
    match access.kind {
        AccessKind::Store => Vec::new(),
        _ if plan.is_scalar => access_one_place(context, first),
        _ if plan.is_packed => vec![builder.load(component.vector(simd.lanes * access.components), first)],
        _ => (0..access.components).map(row).collect(),
    }
}

/// Returns where in the spill area it leaves what is read.
pub fn call_slow_path(context: AccessContext, common: Value) -> Value {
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
        is_packed: plan.is_packed || plan.is_scalar && !access.kind.writes(),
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
    if let Some(rows) = vector.ids.jammed {
        let row = builder.add(rows.first, rows.distance(builder, plan.jammed_row));
        runtime.launch.set_member(offset_of!(Worker, position) + size_of::<u64>(), row);
    }
    runtime.call(symbol::ACCESS, vector.column, &[site, simd.bits(mask), object, common, first_index]);
    first_row
}
