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
    /// A loop that runs `body` with the number of each set bit of an `i64`, the lowest first. There must be one.
    fn for_each_bit(&self, bits: Value, body: impl FnOnce(Value));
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

    fn for_each_bit(&self, bits: Value, body: impl FnOnce(Value)) {
        let (before, head) = (self.block(), self.new_block("lane"));
        self.fall_to(head);
        let remaining = self.phi(bits.ty(), &[(bits, before)]);
        body(self.apply("llvm.cttz", &[remaining, self.bool(true)]));
        let rest = self.and(remaining, self.sub(remaining, self.i64(1)));
        remaining.add_incoming(rest, self.block());
        self.branch_if(self.eq(rest, self.i64(0)), head);
    }
}
