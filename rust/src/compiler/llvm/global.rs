//! What a [`Value`] that is a function or a global variable can tell and do.

use super::extras::*;
use super::{Block, Type, Value, epoch, list};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMLinkage};

impl Value {
    pub fn is_function(self) -> bool {
        self.is(LLVMIsAFunction)
    }

    pub fn is_global_variable(self) -> bool {
        self.is(LLVMIsAGlobalVariable)
    }

    pub fn is_declaration(self) -> bool {
        ffi!(LLVMIsDeclaration(self.raw_as(&[LLVMIsAGlobalValue]))) != 0
    }

    /// A global variable's content type, or a function's signature.
    pub fn value_type(self) -> Type {
        Type::new(ffi!(LLVMGlobalGetValueType(self.raw_as(&[LLVMIsAGlobalValue]))))
    }

    pub fn set_initializer(self, content: Value) {
        ffi!(LLVMSetInitializer(self.raw_as(&[LLVMIsAGlobalVariable]), content.raw_as(&[LLVMIsAConstant])));
    }

    /// Whether a global variable is a constant.
    pub fn is_read_only(self) -> bool {
        ffi!(LLVMIsGlobalConstant(self.raw_as(&[LLVMIsAGlobalVariable]))) != 0
    }

    /// Turns a global variable into a declaration.
    pub fn drop_definition(self) {
        ffi!(LLVMSetInitializer(self.raw_as(&[LLVMIsAGlobalVariable]), std::ptr::null_mut()));
        ffi!(LLVMSetLinkage(self.raw(), LLVMLinkage::LLVMExternalLinkage));
        ffi!(llvm_sys::comdat::LLVMSetComdat(self.raw(), std::ptr::null_mut()));
    }

    /// Gives a function, or a call, the convention in which the callee saves nearly all registers.
    pub fn set_convention_to_preserve_all(self) {
        let convention = llvm_sys::LLVMCallConv::LLVMPreserveAllCallConv as u32;
        if self.is_function() {
            ffi!(LLVMSetFunctionCallConv(self.raw(), convention))
        } else {
            ffi!(LLVMSetInstructionCallConv(self.raw_as(&[LLVMIsACallInst]), convention))
        }
    }

    /// Puts a function into SSA form. A variable stays unless it is only ever loaded and stored whole.
    /// All values become stale.
    pub fn promote_variables(self) {
        ffi!(joclrs_promote_variables(self.entry_block().raw()));
        epoch::end_for_values();
    }

    /// Drops a variable's section, and any alignment beyond `max_bytes`.
    pub fn place_plainly(self, max_bytes: u32) {
        ffi!(LLVMSetSection(self.raw_as(&[LLVMIsAGlobalVariable]), c"".as_ptr()));
        ffi!(LLVMSetAlignment(
            self.raw_as(&[LLVMIsAGlobalVariable]),
            LLVMGetAlignment(self.raw_as(&[LLVMIsAGlobalVariable])).min(max_bytes)
        ));
    }

    pub fn make_internal(self) {
        ffi!(LLVMSetLinkage(self.raw_as(&[LLVMIsAGlobalValue]), LLVMLinkage::LLVMInternalLinkage));
    }

    pub fn parameters(self) -> Vec<Value> {
        list(ffi!(LLVMGetFirstParam(self.raw_as(&[LLVMIsAFunction]))), LLVMGetNextParam).map(Value::new).collect()
    }

    /// What a `byval` parameter points to.
    pub fn by_value_type(self) -> Option<Type> {
        let ty = ffi!(joclrs_by_value_type(self.raw_as(&[LLVMIsAArgument])));
        (!ty.is_null()).then(|| Type::new(ty))
    }

    pub fn blocks(self) -> Vec<Block> {
        list(ffi!(LLVMGetFirstBasicBlock(self.raw_as(&[LLVMIsAFunction]))), LLVMGetNextBasicBlock)
            .map(Block::new)
            .collect()
    }

    pub fn entry_block(self) -> Block {
        Block::new(ffi!(LLVMGetFirstBasicBlock(self.raw_as(&[LLVMIsAFunction]))))
    }

    pub fn append_block(self, name: &str) -> Block {
        let name = super::c_string(name);
        Block::new(ffi!(LLVMAppendBasicBlockInContext(self.context(), self.raw_as(&[LLVMIsAFunction]), name.as_ptr())))
    }

    pub fn instructions(self) -> Vec<Value> {
        self.blocks().into_iter().flat_map(Block::instructions).collect()
    }

    fn context(self) -> LLVMContextRef {
        ffi!(LLVMGetTypeContext(self.ty().raw()))
    }

    fn add_attribute_at(self, position: u32, name: &str) {
        let kind = ffi!(LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()));
        assert_ne!(kind, 0, "LLVM has no attribute {name}");
        ffi!(LLVMAddAttributeAtIndex(
            self.raw_as(&[LLVMIsAFunction]),
            position,
            LLVMCreateEnumAttribute(self.context(), kind, 0)
        ));
    }

    pub fn add_attribute(self, name: &str) {
        self.add_attribute_at(LLVMAttributeFunctionIndex, name);
    }

    pub fn add_parameter_attribute(self, index: usize, name: &str) {
        assert!(
            index < ffi!(LLVMCountParams(self.raw_as(&[LLVMIsAFunction]))) as usize,
            "there is no parameter {index}"
        );
        self.add_attribute_at(index as u32 + 1, name);
    }

    pub fn add_text_attribute(self, key: &str, text: &str) {
        let (key_length, text_length) = (key.len() as u32, text.len() as u32);
        let (key, text) = (key.as_ptr().cast(), text.as_ptr().cast());
        let attribute = ffi!(LLVMCreateStringAttribute(self.context(), key, key_length, text, text_length));
        ffi!(LLVMAddAttributeAtIndex(self.raw_as(&[LLVMIsAFunction]), LLVMAttributeFunctionIndex, attribute));
    }

    pub fn has_text_attribute(self, key: &str) -> bool {
        let (function, length) = (self.raw_as(&[LLVMIsAFunction]), key.len() as u32);
        !ffi!(LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key.as_ptr().cast(), length))
            .is_null()
    }

    /// Keeps LLVM from copying a call into several branches, or from moving it into one.
    pub fn make_convergent(self) {
        let kind = ffi!(LLVMGetEnumAttributeKindForName(c"convergent".as_ptr(), c"convergent".count_bytes()));
        let attribute = ffi!(LLVMCreateEnumAttribute(self.context(), kind, 0));
        ffi!(LLVMAddCallSiteAttribute(self.raw_as(&[LLVMIsACallInst]), LLVMAttributeFunctionIndex, attribute));
    }

    /// Gives a function a number, by which [`Value::callee_tag`] recognises calls of it.
    pub fn set_tag(self, tag: u32) {
        ffi!(joclrs_set_tag(self.raw_as(&[LLVMIsAFunction]), tag));
    }

    /// Promises that a function touches only its pointer arguments' memory and, if `hidden`, memory that the module
    /// can't see.
    pub fn set_memory_effects(self, reads: bool, writes: bool, hidden: bool) {
        ffi!(joclrs_set_memory_effects(self.raw_as(&[LLVMIsAFunction]), reads, writes, hidden));
    }
}
