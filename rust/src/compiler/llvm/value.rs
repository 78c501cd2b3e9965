//! What all values have in common, and constants.

use super::extras::*;
use super::operands::assert_fit;
use super::{Type, borrowed_text, epoch, list, take_message};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use smallvec::SmallVec;

epoch::handle!(
    /// An instruction, constant, parameter, function or global variable.
    Value(LLVMValueRef),
    epoch::of_values
);

/// One of LLVM's `LLVMIsA…` functions.
pub(super) type Cast = unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef;

pub(super) fn raw_values(values: &[Value]) -> SmallVec<[LLVMValueRef; 16]> {
    values.iter().map(|value| value.raw()).collect()
}

impl Value {
    /// The pointer of a value that is neither stale nor erased.
    #[inline]
    pub(super) fn raw(self) -> LLVMValueRef {
        let raw = self.allocated();
        assert!(!ffi!(joclrs_is_unlinked(raw)), "an erased Value was used");
        raw
    }

    /// The pointer of a value that must be of one of these kinds.
    #[inline]
    #[track_caller]
    pub(super) fn raw_as(self, kinds: &[Cast]) -> LLVMValueRef {
        let raw = self.raw();
        assert!(kinds.iter().any(|cast| !ffi!(cast(raw)).is_null()), "the wrong kind of Value was used: {self:?}");
        raw
    }

    pub(super) fn present(raw: LLVMValueRef) -> Option<Value> {
        (!raw.is_null()).then(|| Value::new(raw))
    }

    pub(super) fn is(self, cast: Cast) -> bool {
        !ffi!(cast(self.raw())).is_null()
    }

    pub fn ty(self) -> Type {
        Type::new(ffi!(LLVMTypeOf(self.raw())))
    }

    pub fn name(self) -> String {
        let mut length = 0;
        let start = ffi!(LLVMGetValueName2(self.raw(), &mut length));
        borrowed_text(start, length)
    }

    pub fn set_name(self, name: &str) {
        ffi!(LLVMSetValueName2(self.raw(), name.as_ptr().cast(), name.len()));
    }

    /// One entry for each use. Plain constants keep no list of theirs.
    pub fn users(self) -> Vec<Value> {
        list(ffi!(LLVMGetFirstUse(self.raw())), LLVMGetNextUse)
            .map(|link| Value::new(ffi!(LLVMGetUser(link))))
            .collect()
    }

    /// Of an instruction or a parameter. Replacing a global would free the constants that are made of it.
    pub fn replace_uses_with(self, other: Value) {
        assert!(self != other && self.ty() == other.ty(), "{other:?} can't replace {self:?}");
        ffi!(LLVMReplaceAllUsesWith(self.raw_as(&[LLVMIsAInstruction, LLVMIsAArgument]), other.raw()));
    }

    #[track_caller]
    fn raw_with_operand(self, index: usize) -> LLVMValueRef {
        let raw = self.raw();
        assert!(index < ffi!(joclrs_operand_count(raw)) as usize, "there is no operand {index} in {self:?}");
        raw
    }

    pub fn operand(self, index: usize) -> Value {
        Value::new(ffi!(LLVMGetOperand(self.raw_with_operand(index), index as u32)))
    }

    /// A call's operands are its arguments, without the callee.
    pub fn operands(self) -> Vec<Value> {
        let raw = self.raw();
        (0..ffi!(joclrs_operand_count(raw))).map(|index| Value::new(ffi!(LLVMGetOperand(raw, index)))).collect()
    }

    /// Of an instruction.
    pub fn set_operand(self, index: usize, operand: Value) {
        assert_fit(self.operand(index).ty() == operand.ty(), "one another", &[self, operand]);
        ffi!(LLVMSetOperand(self.raw_as(&[LLVMIsAInstruction]), index as u32, operand.raw()));
    }
}

/// The pointers of constants that must all be of type `ty`.
pub(super) fn raw_constants(ty: Type, constants: &[Value]) -> SmallVec<[LLVMValueRef; 16]> {
    assert_fit(constants.iter().all(|constant| constant.ty() == ty), "one vector or array", constants);
    constants.iter().map(|constant| constant.raw_as(&[LLVMIsAConstant])).collect()
}

/// Constants.
impl Value {
    pub fn constant_vector(elements: &[Value]) -> Value {
        assert!(!elements.is_empty(), "a vector needs an element");
        let ty = elements[0].ty().vector(elements.len() as u64);
        Value::new(ffi!(LLVMConstVector(raw_constants(ty.element(), elements).as_mut_ptr(), elements.len() as u32)))
    }

    pub fn is_constant(self) -> bool {
        self.is(LLVMIsAConstant)
    }

    pub fn is_constant_expression(self) -> bool {
        self.is(LLVMIsAConstantExpr)
    }

    /// Of a constant expression.
    pub fn constant_opcode(self) -> llvm_sys::LLVMOpcode {
        ffi!(LLVMGetConstOpcode(self.raw_as(&[LLVMIsAConstantExpr])))
    }

    /// True of poison too.
    pub fn is_undefined(self) -> bool {
        ffi!(LLVMIsUndef(self.raw())) != 0
    }

    pub fn is_zero(self) -> bool {
        ffi!(LLVMIsNull(self.raw())) != 0
    }

    /// A scalar integer constant, sign-extended.
    pub fn as_int(self) -> Option<i64> {
        let fits = self.is(LLVMIsAConstantInt) && self.ty().is_int() && self.ty().bits() <= 64;
        fits.then(|| ffi!(LLVMConstIntGetSExtValue(self.raw())))
    }

    /// The bits of a scalar integer or floating-point constant, the lowest word first.
    pub fn constant_words(self) -> Option<Vec<u64>> {
        let is_number = (self.is(LLVMIsAConstantInt) || self.is(LLVMIsAConstantFP)) && !self.ty().is_vector();
        let word = |index| ffi!(joclrs_constant_word(self.raw(), index));
        is_number.then(|| (0..self.ty().bits().div_ceil(64)).map(word).collect())
    }

    /// Whether each element of a constant is a float that is neither zero, subnormal, infinite nor a NaN.
    pub fn is_normal_float(self) -> bool {
        ffi!(joclrs_is_normal_float(self.raw_as(&[LLVMIsAConstant])))
    }

    /// A member of a constant vector, array or struct.
    pub fn constant_member(self, index: u64) -> Option<Value> {
        Value::present(ffi!(LLVMGetAggregateElement(self.raw_as(&[LLVMIsAConstant]), index as u32)))
    }

    /// Turns the constant expressions over this global, where instructions use them, into instructions.
    /// All values become stale.
    pub fn expand_constant_users(self) {
        ffi!(joclrs_expand_constant_users(self.raw_as(&[LLVMIsAConstant])));
        epoch::end_for_values();
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(take_message(ffi!(LLVMPrintValueToString(self.raw()))).trim())
    }
}
