//! Basic blocks.

use super::{Opcode, Value, list};
use llvm_sys::core::*;
use llvm_sys::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Block(pub(super) LLVMBasicBlockRef);

impl Block {
    pub fn function(self) -> Value {
        Value(ffi!(LLVMGetBasicBlockParent(self.0)))
    }

    pub fn instructions(self) -> Vec<Value> {
        list(ffi!(LLVMGetFirstInstruction(self.0)), LLVMGetNextInstruction).map(Value).collect()
    }

    pub fn has_predecessors(self) -> bool {
        !ffi!(LLVMGetFirstUse(LLVMBasicBlockAsValue(self.0))).is_null()
    }

    pub fn erase(self) {
        ffi!(LLVMDeleteBasicBlock(self.0));
    }

    pub fn phis(self) -> Vec<Value> {
        let all = list(ffi!(LLVMGetFirstInstruction(self.0)), LLVMGetNextInstruction).map(Value);
        all.take_while(|instruction| instruction.is_a(Opcode::LLVMPHI)).collect()
    }

    /// The instructions between the phis and the terminator.
    pub fn statements(self) -> Vec<Value> {
        let mut instructions = self.instructions();
        instructions.pop();
        instructions.split_off(self.phis().len())
    }

    /// The first instruction that is no phi.
    pub fn first_statement(self) -> Option<Value> {
        let mut all = list(ffi!(LLVMGetFirstInstruction(self.0)), LLVMGetNextInstruction).map(Value);
        all.find(|instruction| !instruction.is_a(Opcode::LLVMPHI))
    }

    pub fn terminator(self) -> Value {
        Value::present(ffi!(LLVMGetBasicBlockTerminator(self.0))).expect("a finished block")
    }

    pub fn predecessors(self) -> Vec<Block> {
        self.function().blocks().into_iter().filter(|block| block.successors().contains(&self)).collect()
    }

    /// A conditional branch's true target comes first.
    pub fn successors(self) -> Vec<Block> {
        let end = self.terminator().0;
        (0..ffi!(LLVMGetNumSuccessors(end))).map(|index| Block(ffi!(LLVMGetSuccessor(end, index)))).collect()
    }
}
