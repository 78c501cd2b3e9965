//! Offsets as sums, which show when two accesses are neighbours.
//!
//! A sum inside a sign extension is taken not to wrap. If it does, the index is about 2^31 elements away and C leaves
//! the access undefined; whatever offset then results is still checked.

use crate::compiler::llvm::{Opcode, Value};

const MOST_DEPTH: u32 = 12;

#[derive(Default)]
pub struct Linear {
    /// Values and their factors, in the order in which the offset's expression has them.
    pub terms: Vec<(Value, Extension, i64)>,
    pub constant: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extension {
    None,
    Signed,
    Unsigned,
}

impl Linear {
    pub fn of(offset: Value) -> Linear {
        let mut sum = Linear::default();
        sum.add(offset, Extension::None, 1, 0);
        sum
    }

    fn add(&mut self, value: Value, extension: Extension, factor: i64, depth: u32) {
        let is_unsigned = extension == Extension::Unsigned;
        if let Some(constant) = value.as_int().filter(|&it| it >= 0 || !is_unsigned) {
            self.constant = self.constant.wrapping_add(constant.wrapping_mul(factor));
            return;
        }
        let mut descend = |index, extension, factor| self.add(value.operand(index), extension, factor, depth + 1);
        let by = || value.operand(1).as_int().filter(|&it| it >= 0 || !is_unsigned);
        let from_int = || extension == Extension::None && value.operand(0).ty().bits() == 32;
        let is_exact = !is_unsigned || value.never_wraps_unsigned();
        match value.opcode().filter(|_| depth < MOST_DEPTH) {
            Some(opcode) if opcode == Opcode::LLVMAdd && is_exact || value.is_disjoint_or() => {
                descend(0, extension, factor);
                descend(1, extension, factor);
            }
            Some(Opcode::LLVMMul) if is_exact && let Some(by) = by() => descend(0, extension, factor.wrapping_mul(by)),
            Some(Opcode::LLVMShl) if is_exact && let Some(count @ 0..31) = by() => {
                descend(0, extension, factor << count)
            }
            Some(Opcode::LLVMSExt) if from_int() => descend(0, Extension::Signed, factor),
            Some(Opcode::LLVMZExt) if from_int() => descend(0, Extension::Unsigned, factor),
            _ => self.terms.push((value, extension, factor)),
        }
    }
}
