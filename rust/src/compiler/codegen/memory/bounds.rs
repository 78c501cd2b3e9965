//! Where the object of an access lies, and how large it is.

use crate::abi::{Descriptor, Space};
use crate::compiler::codegen::active::Active;
use crate::compiler::ir::{self, Access};
use crate::compiler::llvm::{Builder, Value};
use crate::compiler::plan::AccessPlan;
use std::mem::offset_of;

/// The memory that an access may touch. For a private object, `size` is that of one lane's copy.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub start: Value,
    pub size: Value,
}

impl Bounds {
    /// All lanes must have one object.
    pub fn of(active: Active, access: ir::Value, plan: &AccessPlan) -> Bounds {
        let Active { builder, values, runtime, .. } = active;
        let access = values.function.access(access).expect("an access");
        let object = values.scalar(access.object);
        let start = match access.space {
            Space::Private => place_in_frame(active, access, object),
            _ => runtime.launch.descriptor(object, builder.context().pointer(), offset_of!(Descriptor, address)),
        };
        let size = match plan.object_bytes {
            Some(bytes) => builder.i64(bytes as i64),
            None => runtime.launch.size_of(object, plan.needs_writable),
        };
        Bounds { start, size }
    }
}

fn place_in_frame(Active { builder, vector, .. }: Active, access: &Access, object: Value) -> Value {
    let offset = |index: usize| builder.i64(vector.private.offsets[index] as i64);
    let choose =
        |other, &index: &usize| builder.select(builder.eq(object, builder.i32(index as i64)), offset(index), other);
    let (&first, others) = access.possible_objects.split_first().expect("an object");
    builder.offset(vector.frame, others.iter().fold(offset(first), choose))
}

/// The first offset at which `bytes` no longer fit into `size`.
pub fn offset_limit(builder: &Builder, size: Value, bytes: u64) -> Value {
    builder.apply("llvm.usub.sat", &[size, builder.i64(bytes as i64 - 1)])
}

/// The number of multiples of `scale` below `limit`.
pub fn elements_below(builder: &Builder, limit: Value, scale: i64) -> Value {
    builder.udiv(builder.add(limit, builder.i64(scale - 1)), builder.i64(scale))
}
