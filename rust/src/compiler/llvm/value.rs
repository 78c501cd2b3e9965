//! What all values have in common, and constants.

use super::extras::*;
use super::{Opcode, Type, borrowed_text, list, take_message};
use llvm_sys::core::*;
use llvm_sys::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(pub(super) LLVMValueRef);

impl Value {
    pub(super) fn present(raw: LLVMValueRef) -> Option<Value> {
        (!raw.is_null()).then_some(Value(raw))
    }

    pub(super) fn is(self, cast: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef) -> bool {
        !ffi!(cast(self.0)).is_null()
    }

    pub fn ty(self) -> Type {
        Type(ffi!(LLVMTypeOf(self.0)))
    }

    pub fn name(self) -> String {
        let mut length = 0;
        let start = ffi!(LLVMGetValueName2(self.0, &mut length));
        borrowed_text(start, length)
    }

    pub fn set_name(self, name: &str) {
        ffi!(LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()));
    }

    /// One entry for each use. Plain constants keep no list of theirs.
    pub fn users(self) -> Vec<Value> {
        list(ffi!(LLVMGetFirstUse(self.0)), LLVMGetNextUse).map(|link| Value(ffi!(LLVMGetUser(link)))).collect()
    }

    pub fn replace_uses_with(self, other: Value) {
        ffi!(LLVMReplaceAllUsesWith(self.0, other.0));
    }

    pub fn operand(self, index: usize) -> Value {
        Value(ffi!(LLVMGetOperand(self.0, index as u32)))
    }

    /// A call's operands are its arguments, without the callee.
    pub fn operands(self) -> Vec<Value> {
        let count = ffi!(LLVMGetNumOperands(self.0)) as usize - usize::from(self.is_a(Opcode::LLVMCall));
        (0..count).map(|index| self.operand(index)).collect()
    }

    pub fn set_operand(self, index: usize, operand: Value) {
        ffi!(LLVMSetOperand(self.0, index as u32, operand.0));
    }
}

/// Constants.
impl Value {
    pub fn constant_vector(elements: &[Value]) -> Value {
        Value(ffi!(LLVMConstVector(elements.as_ptr().cast_mut().cast(), elements.len() as u32)))
    }

    pub fn is_constant(self) -> bool {
        self.is(LLVMIsAConstant)
    }

    pub fn is_constant_expression(self) -> bool {
        self.is(LLVMIsAConstantExpr)
    }

    /// True of poison too.
    pub fn is_undefined(self) -> bool {
        ffi!(LLVMIsUndef(self.0)) != 0
    }

    pub fn is_zero(self) -> bool {
        ffi!(LLVMIsNull(self.0)) != 0
    }

    /// A scalar integer constant, sign-extended.
    pub fn as_int(self) -> Option<i64> {
        let fits = self.is(LLVMIsAConstantInt) && self.ty().is_int() && self.ty().bits() <= 64;
        fits.then(|| ffi!(LLVMConstIntGetSExtValue(self.0)))
    }

    /// Whether each element of a constant is a float that is neither zero, subnormal, infinite nor a NaN.
    pub fn is_normal_float(self) -> bool {
        ffi!(joclrs_is_normal_float(self.0))
    }

    /// A member of a constant vector, array or struct.
    pub fn constant_member(self, index: u64) -> Option<Value> {
        Value::present(ffi!(LLVMGetAggregateElement(self.0, index as u32)))
    }

    /// Turns the constant expressions over this global, where instructions use them, into instructions.
    pub fn expand_constant_users(self) {
        ffi!(joclrs_expand_constant_users(self.0));
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(take_message(ffi!(LLVMPrintValueToString(self.0))).trim())
    }
}
