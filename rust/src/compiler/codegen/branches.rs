//! Branches that go on in a new block.

use crate::compiler::llvm::{Block, Builder, Value};

/// The odds at which LLVM moves the other side out of line, as it does for `__builtin_expect`.
const NEARLY_ALWAYS: u32 = 2000;
/// At these, it still keeps the other side's values in registers.
const USUALLY: u32 = 16;

/// Each test goes on if its condition holds, and else to `otherwise`.
pub trait Branches {
    fn branch_if(&self, condition: Value, otherwise: Block) -> Value;
    fn likely(&self, condition: Value, otherwise: Block);
    fn usually(&self, condition: Value, otherwise: Block);
    fn unlikely(&self, condition: Value, otherwise: Block);
    /// Ends the current block with a jump, and goes on at its target.
    fn fall_to(&self, block: Block);
}

impl Branches for Builder<'_> {
    fn branch_if(&self, condition: Value, otherwise: Block) -> Value {
        let next = self.new_block("");
        let branch = self.branch(condition, next, otherwise);
        self.at_end(next);
        branch
    }

    fn likely(&self, condition: Value, otherwise: Block) {
        if condition != self.bool(true) {
            self.branch_if(condition, otherwise).set_branch_weights(NEARLY_ALWAYS, 1);
        }
    }

    fn usually(&self, condition: Value, otherwise: Block) {
        self.branch_if(condition, otherwise).set_branch_weights(USUALLY, 1);
    }

    fn unlikely(&self, condition: Value, otherwise: Block) {
        self.branch_if(condition, otherwise).set_branch_weights(1, NEARLY_ALWAYS);
    }

    fn fall_to(&self, block: Block) {
        self.jump(block);
        self.at_end(block);
    }
}
