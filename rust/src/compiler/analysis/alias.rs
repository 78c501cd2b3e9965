//! Whether two accesses can touch the same byte. Only their objects are compared, never their offsets.

use crate::abi::{FIRST_ARGUMENT_OBJECT, Space};
use crate::compiler::ir::{Access, Function};

#[derive(Clone, Copy)]
pub struct Aliasing<'a> {
    pub function: &'a Function,
    /// No two of the launch's buffers overlap.
    pub distinct_buffers: bool,
}

impl Aliasing<'_> {
    pub fn may_alias(self, one: &Access, other: &Access) -> bool {
        let traced = |access| self.function.known_object(access).filter(|&index| index >= FIRST_ARGUMENT_OBJECT);
        let differ = matches!((traced(one), traced(other)), (Some(left), Some(right)) if left != right);
        !differ || (!self.distinct_buffers && one.space == Space::Global && other.space == Space::Global)
    }
}
