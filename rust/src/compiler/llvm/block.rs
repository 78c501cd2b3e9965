//! Basic blocks.

use super::{Opcode, Value, epoch, list};
use llvm_sys::core::*;
use llvm_sys::prelude::*;

epoch::handle!(
    /// A basic block of a function.
    Block(LLVMBasicBlockRef),
    epoch::of_values
);

impl Block {
    /// The pointer of a block that is neither stale nor erased.
    #[inline]
    pub(super) fn raw(self) -> LLVMBasicBlockRef {
        let raw = self.allocated();
        assert!(!ffi!(LLVMGetBasicBlockParent(raw)).is_null(), "an erased Block was used");
        raw
    }

    pub(super) fn as_value(self) -> Value {
        Value::new(ffi!(LLVMBasicBlockAsValue(self.raw())))
    }

    pub fn function(self) -> Value {
        Value::new(ffi!(LLVMGetBasicBlockParent(self.raw())))
    }

    pub fn instructions(self) -> Vec<Value> {
        list(ffi!(LLVMGetFirstInstruction(self.raw())), LLVMGetNextInstruction).map(Value::new).collect()
    }

    pub fn has_predecessors(self) -> bool {
        !ffi!(LLVMGetFirstUse(LLVMBasicBlockAsValue(self.raw()))).is_null()
    }

    /// Erases the block with its instructions. Nothing outside it may use either.
    pub fn erase(self) {
        let (own, instructions) = (self.as_value(), self.instructions());
        let mut users = instructions.iter().chain([&own]).flat_map(|value| value.users());
        assert!(users.all(|user| user.block() == self), "a Block that is still used was erased");
        instructions.iter().chain([&own]).for_each(|value| epoch::erase(value.raw()));
    }

    pub fn phis(self) -> Vec<Value> {
        let all = list(ffi!(LLVMGetFirstInstruction(self.raw())), LLVMGetNextInstruction).map(Value::new);
        all.take_while(|instruction| instruction.is_a(Opcode::LLVMPHI)).collect()
    }

    /// The first instruction that is no phi.
    pub fn first_statement(self) -> Option<Value> {
        let mut all = list(ffi!(LLVMGetFirstInstruction(self.raw())), LLVMGetNextInstruction).map(Value::new);
        all.find(|instruction| !instruction.is_a(Opcode::LLVMPHI))
    }

    pub(super) fn is_finished(self) -> bool {
        !ffi!(LLVMGetBasicBlockTerminator(self.raw())).is_null()
    }

    pub fn terminator(self) -> Value {
        Value::present(ffi!(LLVMGetBasicBlockTerminator(self.raw()))).expect("a finished block")
    }

    /// A conditional branch's true target comes first.
    pub fn successors(self) -> Vec<Block> {
        let end = self.terminator().raw();
        (0..ffi!(LLVMGetNumSuccessors(end))).map(|index| Block::new(ffi!(LLVMGetSuccessor(end, index)))).collect()
    }
}

impl std::fmt::Debug for Block {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Block({:?})", self.unchecked)
    }
}
