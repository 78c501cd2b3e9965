//! What a [`Value`] that is an instruction can tell and do.

use super::extras::*;
use super::{AtomicOp, Block, FloatPredicate, IntPredicate, Opcode, Type, Value, borrowed_text};
use llvm_sys::LLVMAtomicOrdering::{self, *};
use llvm_sys::core::*;

/// What an access or a fence promises about the order of others, the weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ordering {
    NotAtomic,
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}

impl From<Ordering> for LLVMAtomicOrdering {
    fn from(ordering: Ordering) -> LLVMAtomicOrdering {
        match ordering {
            Ordering::NotAtomic => LLVMAtomicOrderingNotAtomic,
            Ordering::Relaxed => LLVMAtomicOrderingMonotonic,
            Ordering::Acquire => LLVMAtomicOrderingAcquire,
            Ordering::Release => LLVMAtomicOrderingRelease,
            Ordering::AcquireRelease => LLVMAtomicOrderingAcquireRelease,
            Ordering::SequentiallyConsistent => LLVMAtomicOrderingSequentiallyConsistent,
        }
    }
}

impl Value {
    /// `None` for what is no instruction.
    pub fn opcode(self) -> Option<Opcode> {
        self.is(LLVMIsAInstruction).then(|| ffi!(LLVMGetInstructionOpcode(self.0)))
    }

    pub fn is_a(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    pub fn block(self) -> Block {
        Block(ffi!(LLVMGetInstructionParent(self.0)))
    }

    pub fn next(self) -> Option<Value> {
        Value::present(ffi!(LLVMGetNextInstruction(self.0)))
    }

    pub fn erase(self) {
        ffi!(LLVMInstructionEraseFromParent(self.0));
    }

    /// Gives this instruction's uses to `other`, and erases it.
    pub fn replace_with(self, other: Value) {
        if !self.ty().is_void() {
            self.replace_uses_with(other);
        }
        self.erase();
    }

    /// Moves this instruction and those after it to a new block, leaving its old one unterminated.
    pub fn split_block(self) -> Block {
        Block(ffi!(joclrs_split_block(self.0)))
    }

    /// Removes the flags, metadata and attributes of an instruction or function. `byval` goes too.
    pub fn drop_assumptions(self) {
        ffi!(joclrs_drop_assumptions(self.0));
    }

    /// The source line, or 0.
    pub fn line(self) -> u32 {
        ffi!(LLVMGetDebugLocLine(self.0))
    }

    /// The function that this instruction calls directly.
    pub fn callee(self) -> Option<Value> {
        self.is_a(Opcode::LLVMCall).then(|| Value(ffi!(LLVMGetCalledValue(self.0)))).filter(|f| f.is_function())
    }

    /// The called intrinsic's name without its types, such as `llvm.fma`.
    pub fn intrinsic(self) -> Option<String> {
        let id = ffi!(LLVMGetIntrinsicID(self.callee()?.0));
        let mut length = 0;
        let start = (id != 0).then(|| ffi!(joclrs_intrinsic_base_name(id, &mut length)))?;
        Some(borrowed_text(start, length))
    }

    /// Promises that a call's result lies in `0..end`.
    pub fn set_result_range(self, end: u64) {
        ffi!(joclrs_set_result_range(self.0, end));
    }

    pub fn incoming(self) -> Vec<(Value, Block)> {
        (0..ffi!(LLVMCountIncoming(self.0)))
            .map(|i| (Value(ffi!(LLVMGetIncomingValue(self.0, i))), Block(ffi!(LLVMGetIncomingBlock(self.0, i)))))
            .collect()
    }

    pub fn add_incoming(self, mut value: Value, mut from: Block) {
        ffi!(LLVMAddIncoming(self.0, &mut value.0, &mut from.0, 1));
    }

    pub fn add_case(self, value: Value, target: Block) {
        ffi!(LLVMAddCase(self.0, value.0, target.0));
    }

    /// A conditional branch's condition.
    pub fn condition(self) -> Option<Value> {
        (self.is_a(Opcode::LLVMBr) && ffi!(LLVMIsConditional(self.0)) != 0).then(|| self.operand(0))
    }

    pub fn set_branch_weights(self, taken: u32, not_taken: u32) {
        ffi!(joclrs_set_branch_weights(self.0, taken, not_taken));
    }

    /// The successor of a conditional branch that is marked as hardly ever taken.
    pub fn rare_edge(self) -> Option<usize> {
        self.condition().and_then(|_| (0..2).find(|&edge| ffi!(joclrs_is_rarely_taken(self.0, edge as u32))))
    }

    /// Of integers, for the quotient or the remainder.
    pub fn is_division(self) -> bool {
        matches!(self.opcode(), Some(Opcode::LLVMUDiv | Opcode::LLVMSDiv | Opcode::LLVMURem | Opcode::LLVMSRem))
    }

    pub fn int_predicate(self) -> IntPredicate {
        ffi!(LLVMGetICmpPredicate(self.0))
    }

    pub fn float_predicate(self) -> FloatPredicate {
        ffi!(LLVMGetFCmpPredicate(self.0))
    }

    pub fn atomic_op(self) -> AtomicOp {
        ffi!(LLVMGetAtomicRMWBinOp(self.0))
    }

    /// Whether a load or store is volatile or atomic.
    pub fn is_volatile(self) -> bool {
        ffi!(LLVMGetVolatile(self.0)) != 0 || self.ordering() != Ordering::NotAtomic
    }

    pub fn set_volatile(self, is_volatile: bool) {
        ffi!(LLVMSetVolatile(self.0, is_volatile.into()));
    }

    /// Of a load, a store or a fence.
    pub fn ordering(self) -> Ordering {
        match ffi!(LLVMGetOrdering(self.0)) {
            LLVMAtomicOrderingNotAtomic => Ordering::NotAtomic,
            LLVMAtomicOrderingUnordered | LLVMAtomicOrderingMonotonic => Ordering::Relaxed,
            LLVMAtomicOrderingAcquire => Ordering::Acquire,
            LLVMAtomicOrderingRelease => Ordering::Release,
            LLVMAtomicOrderingAcquireRelease => Ordering::AcquireRelease,
            LLVMAtomicOrderingSequentiallyConsistent => Ordering::SequentiallyConsistent,
        }
    }

    /// Whether the build's options let this division become a product.
    pub fn allows_reciprocal(self) -> bool {
        ffi!(LLVMGetFastMathFlags(self.0)) & llvm_sys::LLVMFastMathAllowReciprocal != 0
    }

    pub fn set_alignment(self, bytes: u64) {
        ffi!(LLVMSetAlignment(self.0, bytes as u32));
    }

    pub fn allocated_type(self) -> Type {
        Type(ffi!(LLVMGetAllocatedType(self.0)))
    }

    /// The type that a `getelementptr` steps over.
    pub fn indexed_type(self) -> Type {
        Type(ffi!(LLVMGetGEPSourceElementType(self.0)))
    }

    /// Whether this is an `or` whose operands share no bit, and so an addition.
    pub fn is_disjoint_or(self) -> bool {
        self.is_a(Opcode::LLVMOr) && ffi!(LLVMGetIsDisjoint(self.0)) != 0
    }

    /// Whether this is a conversion from unsigned whose operand is known not to be negative.
    pub fn converts_non_negative(self) -> bool {
        self.is_a(Opcode::LLVMUIToFP) && ffi!(LLVMGetNNeg(self.0)) != 0
    }

    /// Whether this is an `add`, `mul` or `shl` that LLVM has proved not to wrap as unsigned.
    pub fn never_wraps_unsigned(self) -> bool {
        matches!(self.opcode(), Some(Opcode::LLVMAdd | Opcode::LLVMMul | Opcode::LLVMShl))
            && ffi!(LLVMGetNUW(self.0)) != 0
    }

    /// Asks the unroller for `count` iterations at a time of the loop that this branch repeats.
    pub fn request_unrolling(self, count: u32) {
        ffi!(joclrs_request_unrolling(self.0, count));
    }

    /// The indices of an `extractvalue` or `insertvalue`.
    pub fn indices(self) -> Vec<u32> {
        ffi!(std::slice::from_raw_parts(LLVMGetIndices(self.0), LLVMGetNumIndices(self.0) as usize)).to_vec()
    }

    /// A shuffle's choices; `None` is poison.
    pub fn shuffle_mask(self) -> Vec<Option<u64>> {
        (0..ffi!(LLVMGetNumMaskElements(self.0))).map(|i| ffi!(LLVMGetMaskValue(self.0, i)).try_into().ok()).collect()
    }
}
