//! What a [`Value`] that is a function or a global variable can tell and do.

use super::extras::*;
use super::{Block, Type, Value, list};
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
        ffi!(LLVMIsDeclaration(self.0)) != 0
    }

    /// A global variable's content type, or a function's signature.
    pub fn value_type(self) -> Type {
        Type(ffi!(LLVMGlobalGetValueType(self.0)))
    }

    pub fn set_initializer(self, content: Value) {
        ffi!(LLVMSetInitializer(self.0, content.0));
    }

    /// Gives a function, or a call, the convention in which the callee saves nearly all registers.
    pub fn preserve_registers(self) {
        let convention = llvm_sys::LLVMCallConv::LLVMPreserveAllCallConv as u32;
        if self.is_function() {
            ffi!(LLVMSetFunctionCallConv(self.0, convention))
        } else {
            ffi!(LLVMSetInstructionCallConv(self.0, convention))
        }
    }

    /// Puts a function into SSA form. Its variables must only ever be loaded and stored whole.
    pub fn promote_variables(self) {
        ffi!(joclrs_promote_variables(self.0));
    }

    /// Drops a variable's section, and any alignment beyond `most_bytes`.
    pub fn place_plainly(self, most_bytes: u32) {
        ffi!(LLVMSetSection(self.0, c"".as_ptr()));
        ffi!(LLVMSetAlignment(self.0, LLVMGetAlignment(self.0).min(most_bytes)));
    }

    pub fn make_internal(self) {
        ffi!(LLVMSetLinkage(self.0, LLVMLinkage::LLVMInternalLinkage));
    }

    pub fn parameters(self) -> Vec<Value> {
        list(ffi!(LLVMGetFirstParam(self.0)), LLVMGetNextParam).map(Value).collect()
    }

    /// What a `byval` parameter points to.
    pub fn by_value_type(self) -> Option<Type> {
        let ty = ffi!(joclrs_by_value_type(self.0));
        (!ty.is_null()).then_some(Type(ty))
    }

    pub fn blocks(self) -> Vec<Block> {
        list(ffi!(LLVMGetFirstBasicBlock(self.0)), LLVMGetNextBasicBlock).map(Block).collect()
    }

    pub fn entry_block(self) -> Block {
        Block(ffi!(LLVMGetEntryBasicBlock(self.0)))
    }

    pub fn append_block(self, name: &str) -> Block {
        let name = super::c_string(name);
        Block(ffi!(LLVMAppendBasicBlockInContext(self.context(), self.0, name.as_ptr())))
    }

    pub fn instructions(self) -> Vec<Value> {
        self.blocks().into_iter().flat_map(Block::instructions).collect()
    }

    fn context(self) -> LLVMContextRef {
        ffi!(LLVMGetTypeContext(self.ty().0))
    }

    fn add_attribute_at(self, position: u32, name: &str) {
        let kind = ffi!(LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()));
        assert_ne!(kind, 0, "LLVM has no attribute {name}");
        ffi!(LLVMAddAttributeAtIndex(self.0, position, LLVMCreateEnumAttribute(self.context(), kind, 0)));
    }

    pub fn add_attribute(self, name: &str) {
        self.add_attribute_at(LLVMAttributeFunctionIndex, name);
    }

    pub fn add_parameter_attribute(self, index: usize, name: &str) {
        self.add_attribute_at(index as u32 + 1, name);
    }

    pub fn add_text_attribute(self, key: &str, text: &str) {
        let (key_length, text_length) = (key.len() as u32, text.len() as u32);
        let (key, text) = (key.as_ptr().cast(), text.as_ptr().cast());
        let attribute = ffi!(LLVMCreateStringAttribute(self.context(), key, key_length, text, text_length));
        ffi!(LLVMAddAttributeAtIndex(self.0, LLVMAttributeFunctionIndex, attribute));
    }

    /// Promises that a function touches only its pointer arguments' memory and, if `hidden`, memory that the module can't see.
    pub fn set_memory_effects(self, reads: bool, writes: bool, hidden: bool) {
        ffi!(joclrs_set_memory_effects(self.0, reads, writes, hidden));
    }
}
