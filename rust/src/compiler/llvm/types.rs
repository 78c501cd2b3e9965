//! LLVM's types, and constants of them.

use super::{Value, take_message};
use llvm_sys::LLVMTypeKind::{self, *};
use llvm_sys::core::*;
use llvm_sys::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type(pub(super) LLVMTypeRef);

impl Type {
    fn kind(self) -> LLVMTypeKind {
        ffi!(LLVMGetTypeKind(self.0))
    }

    pub fn is_void(self) -> bool {
        self.kind() == LLVMVoidTypeKind
    }

    pub fn is_int(self) -> bool {
        self.kind() == LLVMIntegerTypeKind
    }

    pub fn is_bool(self) -> bool {
        self.is_int() && self.bits() == 1
    }

    pub fn is_float(self) -> bool {
        matches!(self.kind(), LLVMHalfTypeKind | LLVMFloatTypeKind | LLVMDoubleTypeKind)
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == LLVMPointerTypeKind
    }

    pub fn is_vector(self) -> bool {
        self.kind() == LLVMVectorTypeKind
    }

    pub fn is_array(self) -> bool {
        self.kind() == LLVMArrayTypeKind
    }

    pub fn is_struct(self) -> bool {
        self.kind() == LLVMStructTypeKind
    }

    /// The width of a scalar, or of a vector's element; 0 for other types.
    pub fn bits(self) -> u32 {
        match self.kind() {
            LLVMIntegerTypeKind => ffi!(LLVMGetIntTypeWidth(self.0)),
            LLVMHalfTypeKind | LLVMBFloatTypeKind => 16,
            LLVMFloatTypeKind => 32,
            LLVMDoubleTypeKind | LLVMPointerTypeKind => 64,
            LLVMVectorTypeKind => self.element().bits(),
            _ => 0,
        }
    }

    /// The number of a vector's, array's or struct's members; 1 for a scalar.
    pub fn count(self) -> u64 {
        match self.kind() {
            LLVMVectorTypeKind => ffi!(LLVMGetVectorSize(self.0)).into(),
            LLVMArrayTypeKind => ffi!(LLVMGetArrayLength2(self.0)),
            LLVMStructTypeKind => ffi!(LLVMCountStructElementTypes(self.0)).into(),
            _ => 1,
        }
    }

    /// A vector's or array's element; any other type itself.
    pub fn element(self) -> Type {
        if self.is_vector() || self.is_array() { Type(ffi!(LLVMGetElementType(self.0))) } else { self }
    }

    /// A struct's field, or else [`Type::element`].
    pub fn member(self, index: u64) -> Type {
        if self.is_struct() { Type(ffi!(LLVMStructGetTypeAtIndex(self.0, index as u32))) } else { self.element() }
    }

    pub fn address_space(self) -> u32 {
        ffi!(LLVMGetPointerAddressSpace(self.0))
    }

    pub fn vector(self, count: u64) -> Type {
        Type(ffi!(LLVMVectorType(self.0, count as u32)))
    }

    pub fn array(self, count: u64) -> Type {
        Type(ffi!(LLVMArrayType2(self.0, count)))
    }

    /// This vector's shape with another element, or `element` if this is a scalar.
    pub fn with_element(self, element: Type) -> Type {
        if self.is_vector() { element.vector(self.count()) } else { element }
    }

    /// The integer type of this shape whose elements have `bits`.
    pub fn with_int_bits(self, bits: u32) -> Type {
        self.with_element(Type(ffi!(LLVMIntTypeInContext(LLVMGetTypeContext(self.0), bits))))
    }

    /// The type of a function that returns this type.
    pub fn function(self, parameters: &[Type]) -> Type {
        Type(ffi!(LLVMFunctionType(self.0, parameters.as_ptr().cast_mut().cast(), parameters.len() as u32, 0)))
    }

    /// What a function of this type returns.
    pub fn result(self) -> Type {
        Type(ffi!(LLVMGetReturnType(self.0)))
    }

    pub fn zero(self) -> Value {
        Value(ffi!(LLVMConstNull(self.0)))
    }

    pub fn poison(self) -> Value {
        Value(ffi!(LLVMGetPoison(self.0)))
    }

    /// `value`, wrapped to this integer type's width, in every element.
    pub fn int(self, value: i64) -> Value {
        let unused = 64u32.saturating_sub(self.bits());
        self.in_every_element(Value(ffi!(LLVMConstInt(self.element().0, ((value << unused) >> unused) as u64, 1))))
    }

    /// `value`, rounded to this floating-point type, in every element.
    pub fn float(self, value: f64) -> Value {
        self.in_every_element(Value(ffi!(LLVMConstReal(self.element().0, value))))
    }

    fn in_every_element(self, element: Value) -> Value {
        if self.is_vector() { Value::constant_vector(&vec![element; self.count() as usize]) } else { element }
    }

    pub fn constant_array(self, elements: &[Value]) -> Value {
        Value(ffi!(LLVMConstArray2(self.0, elements.as_ptr().cast_mut().cast(), elements.len() as u64)))
    }
}

impl std::fmt::Debug for Type {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&take_message(ffi!(LLVMPrintTypeToString(self.0))))
    }
}
