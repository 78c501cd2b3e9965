//! Reads and writes what the entry's parameter leads to: the [`Worker`], the argument block and the descriptors.

use crate::abi::{Descriptor, Worker};
use crate::compiler::llvm::{Builder, Type, Value};
use std::mem::offset_of;

#[derive(Clone, Copy)]
pub struct LaunchData<'a> {
    pub builder: &'a Builder<'a>,
    /// Builds in the entry block, for what stays the same during a call.
    pub preamble: &'a Builder<'a>,
    pub worker: Value,
}

impl LaunchData<'_> {
    /// A member of the worker that compiled code never changes.
    pub fn member(self, ty: Type, offset: usize) -> Value {
        self.preamble.load(ty, self.preamble.offset_by(self.worker, offset as u64))
    }

    pub fn pointer_member(self, offset: usize) -> Value {
        self.member(self.builder.context().pointer(), offset)
    }

    pub fn set_member(self, offset: usize, value: Value) {
        self.builder.store(value, self.builder.offset_by(self.worker, offset as u64));
    }

    pub fn argument(self, ty: Type, offset: u64) -> Value {
        self.preamble.load(ty, self.preamble.offset_by(self.pointer_member(offset_of!(Worker, arguments)), offset))
    }

    /// One dimension of the argument block's size at `first`.
    pub fn size(self, first: u64, dimension: usize) -> Value {
        self.argument(self.builder.context().int(64), first + 8 * dimension as u64)
    }

    /// A member of the descriptor of the object whose index is the scalar `object`.
    pub fn descriptor(self, object: Value, ty: Type, member: usize) -> Value {
        let builder = if object.is_constant() { self.preamble } else { self.builder };
        let table = self.pointer_member(offset_of!(Worker, descriptors));
        let descriptor = builder.index(builder.context().int(8).array(size_of::<Descriptor>() as u64), table, object);
        builder.load(ty, builder.offset_by(descriptor, member as u64))
    }

    /// As an `i64`.
    pub fn address_of(self, object: Value) -> Value {
        self.descriptor(object, self.builder.context().int(64), offset_of!(Descriptor, address))
    }

    /// The bytes of an object that may be read, or written.
    pub fn size_of(self, object: Value, to_write: bool) -> Value {
        let member = if to_write { offset_of!(Descriptor, writable_size) } else { offset_of!(Descriptor, size) };
        self.descriptor(object, self.builder.context().int(64), member)
    }
}
