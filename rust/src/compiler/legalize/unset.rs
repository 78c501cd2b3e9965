//! What a variable holds before it is set.
//!
//! That is zero. For the sanitizer it is first an [`Op::Unset`], which LLVM can't fold away, so that the value can be
//! followed through the optimised code.

use super::names::source_name;
use super::ops::Op;
use crate::abi::Safety;
use crate::compiler::llvm::{Builder, Module, Type, Value};

pub struct UnsetVariables {
    is_followed: bool,
    /// By the operand of [`Op::Unset`].
    pub names: Vec<String>,
}

impl UnsetVariables {
    pub fn new(safety: Safety) -> UnsetVariables {
        UnsetVariables { is_followed: safety == Safety::Sanitize, names: Vec::new() }
    }

    /// A scalar or a vector of type `ty`, out of `variable`.
    pub fn content(&mut self, module: &Module, builder: &Builder, variable: Value, ty: Type) -> Value {
        if !self.is_followed {
            return ty.zero();
        }
        self.names.push(source_name(variable));
        let number = builder.i32(self.names.len() as i64 - 1);
        let element = ty.element();
        let scalar = match element.is_pointer() {
            // An offset from null, unlike a cast, leaves the provenance of what the pointer is later set to.
            true => {
                builder.offset(element.zero(), Op::Unset.build(module, builder, module.context().int(64), &[number]))
            }
            false => Op::Unset.build(module, builder, element, &[number]),
        };
        if ty.is_vector() { builder.splat(scalar, ty.count()) } else { scalar }
    }
}
