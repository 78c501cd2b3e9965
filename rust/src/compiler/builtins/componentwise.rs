//! Defines a vector overload as its scalar overload, applied to each component.

use super::split_mangled;
use crate::compiler::llvm::{Builder, Module, Type, Value};

/// Gives the declaration `function` a body that calls `scalar_symbol`. Scalar arguments go to every call.
pub fn define(module: &Module, function: Value, scalar_symbol: &str) {
    let result = function.result_type();
    if !result.is_vector() {
        return;
    }
    let parameters = function.parameters();
    let scalar_types: Vec<Type> = parameters.iter().map(|parameter| parameter.ty().element()).collect();
    let signature = result.element().function(&scalar_types);
    let scalar = module.function(scalar_symbol).unwrap_or_else(|| module.add_function(scalar_symbol, signature));
    let fits = |parameter: &Value| !parameter.ty().is_vector() || parameter.ty().count() == result.count();
    if scalar.value_type() != signature || !parameters.iter().all(fits) {
        return;
    }
    // A second result goes through the last parameter, and is an exponent or a sign if not of the first one's type.
    let has_int_pointer = split_mangled(scalar_symbol).is_some_and(|(_, types)| types.ends_with('i'));
    let pointee = if has_int_pointer { module.context().int(32) } else { result.element() };

    let builder = Builder::new(module.context());
    builder.at_end(function.append_block("entry"));
    let components = (0..result.count()).map(|index| {
        let component = |&parameter: &Value| match parameter.ty() {
            ty if ty.is_vector() => builder.member(parameter, index),
            ty if ty.is_pointer() => builder.index(pointee, parameter, builder.i64(index as i64)),
            _ => parameter,
        };
        builder.call(scalar, &parameters.iter().map(component).collect::<Vec<_>>())
    });
    builder.ret(Some(builder.assemble(result, components)));
}
