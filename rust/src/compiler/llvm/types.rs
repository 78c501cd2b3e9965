//! LLVM's types, and constants of them.

use super::value::raw_constants;
use super::{Value, epoch, take_message};
use llvm_sys::LLVMTypeKind::{self, *};
use llvm_sys::core::*;
use llvm_sys::prelude::*;

epoch::handle!(
    /// A type. It outlasts pass runs.
    Type(LLVMTypeRef),
    epoch::of_types
);

/// LLVM's own limit.
const MAX_INT_BITS: u32 = 1 << 23;

impl Type {
    #[inline]
    pub(super) fn raw(self) -> LLVMTypeRef {
        self.allocated()
    }

    /// The pointer of a type that must be of the kind that `fits` says.
    #[track_caller]
    pub(super) fn raw_if(self, fits: bool) -> LLVMTypeRef {
        assert!(fits, "the wrong kind of Type was used: {self:?}");
        self.raw()
    }

    /// The pointer of a type whose values can lie in memory.
    #[track_caller]
    pub(super) fn raw_sized(self) -> LLVMTypeRef {
        self.raw_if(self.is_sized())
    }

    pub(super) fn is_sized(self) -> bool {
        ffi!(LLVMTypeIsSized(self.raw())) != 0
    }

    /// The index of a struct's or array's member, as LLVM takes it.
    #[track_caller]
    pub(super) fn member_index(self, index: u64) -> u32 {
        assert!(
            (self.is_struct() || self.is_array()) && index < self.count(),
            "there is no member {index} in {self:?}"
        );
        index as u32
    }

    pub(super) fn integer(context: LLVMContextRef, bits: u32) -> Type {
        assert!((1..=MAX_INT_BITS).contains(&bits), "there is no integer of {bits} bits");
        Type::new(ffi!(LLVMIntTypeInContext(context, bits)))
    }

    fn kind(self) -> LLVMTypeKind {
        ffi!(LLVMGetTypeKind(self.raw()))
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

    pub fn is_bfloat(self) -> bool {
        self.kind() == LLVMBFloatTypeKind
    }

    /// As [`Type::is_float`], with `bfloat` too.
    pub(super) fn is_real(self) -> bool {
        self.is_float() || self.is_bfloat()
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
            LLVMIntegerTypeKind => ffi!(LLVMGetIntTypeWidth(self.raw())),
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
            LLVMVectorTypeKind => ffi!(LLVMGetVectorSize(self.raw())).into(),
            LLVMArrayTypeKind => ffi!(LLVMGetArrayLength2(self.raw())),
            LLVMStructTypeKind => ffi!(LLVMCountStructElementTypes(self.raw())).into(),
            _ => 1,
        }
    }

    /// A vector's or array's element; any other type itself.
    pub fn element(self) -> Type {
        if self.is_vector() || self.is_array() { Type::new(ffi!(LLVMGetElementType(self.raw()))) } else { self }
    }

    /// A vector's element; any other type itself.
    pub(super) fn scalar(self) -> Type {
        if self.is_vector() { self.element() } else { self }
    }

    /// A struct's field, or else [`Type::element`].
    pub fn member(self, index: u64) -> Type {
        if self.is_struct() {
            Type::new(ffi!(LLVMStructGetTypeAtIndex(self.raw(), self.member_index(index))))
        } else {
            self.element()
        }
    }

    pub fn address_space(self) -> u32 {
        ffi!(LLVMGetPointerAddressSpace(self.raw_if(self.is_pointer())))
    }

    pub fn vector(self, count: u64) -> Type {
        let count = u32::try_from(count).ok().filter(|&count| count > 0).expect("a vector's length is out of range");
        Type::new(ffi!(LLVMVectorType(self.raw_if(self.is_int() || self.is_real() || self.is_pointer()), count)))
    }

    pub fn array(self, count: u64) -> Type {
        Type::new(ffi!(LLVMArrayType2(self.raw_sized(), count)))
    }

    /// This vector's shape with another element, or `element` if this is a scalar.
    pub fn with_element(self, element: Type) -> Type {
        if self.is_vector() { element.vector(self.count()) } else { element }
    }

    /// The integer type of this shape whose elements have `bits`.
    pub fn with_int_bits(self, bits: u32) -> Type {
        self.with_element(Type::integer(ffi!(LLVMGetTypeContext(self.raw())), bits))
    }

    /// The type of a function that returns this type.
    pub fn function(self, parameters: &[Type]) -> Type {
        self.signature(parameters, false)
    }

    /// As [`Type::function`], for one that takes any further arguments.
    pub fn variadic_function(self, parameters: &[Type]) -> Type {
        self.signature(parameters, true)
    }

    fn signature(self, parameters: &[Type], is_variadic: bool) -> Type {
        let mut raw: Vec<LLVMTypeRef> = parameters.iter().map(|parameter| parameter.raw()).collect();
        Type::new(ffi!(LLVMFunctionType(self.raw(), raw.as_mut_ptr(), raw.len() as u32, is_variadic.into())))
    }

    pub(super) fn is_function(self) -> bool {
        self.kind() == LLVMFunctionTypeKind
    }

    /// What a function of this type returns.
    pub fn result(self) -> Type {
        Type::new(ffi!(LLVMGetReturnType(self.raw_if(self.is_function()))))
    }

    pub fn zero(self) -> Value {
        Value::new(ffi!(LLVMConstNull(self.raw_sized())))
    }

    pub fn poison(self) -> Value {
        Value::new(ffi!(LLVMGetPoison(self.raw())))
    }

    /// `value`, wrapped to this integer type's width, in every element.
    pub fn int(self, value: i64) -> Value {
        let unused = 64u32.saturating_sub(self.bits());
        let element = self.element();
        self.in_every_element(Value::new(ffi!(LLVMConstInt(
            element.raw_if(element.is_int()),
            ((value << unused) >> unused) as u64,
            1
        ))))
    }

    /// `value`, rounded to this floating-point type, in every element.
    pub fn float(self, value: f64) -> Value {
        let element = self.element();
        self.in_every_element(Value::new(ffi!(LLVMConstReal(element.raw_if(element.is_real()), value))))
    }

    /// The scalar number with these bits, the lowest word first.
    pub fn constant_from_words(self, words: &[u64]) -> Value {
        let raw = self.raw_if((self.is_int() || self.is_real()) && words.len() == self.bits().div_ceil(64) as usize);
        let integer = self.with_int_bits(self.bits()).raw();
        Value::new(ffi!(LLVMConstBitCast(
            LLVMConstIntOfArbitraryPrecision(integer, words.len() as u32, words.as_ptr()),
            raw
        )))
    }

    fn in_every_element(self, element: Value) -> Value {
        if self.is_vector() { Value::constant_vector(&vec![element; self.count() as usize]) } else { element }
    }

    pub fn constant_array(self, elements: &[Value]) -> Value {
        Value::new(ffi!(LLVMConstArray2(self.raw(), raw_constants(self, elements).as_mut_ptr(), elements.len() as u64)))
    }
}

impl std::fmt::Debug for Type {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&take_message(ffi!(LLVMPrintTypeToString(self.raw()))))
    }
}
