//! What a [`Value`] that is an instruction can tell and do.

use super::extras::*;
use super::value::Cast;
use super::{AtomicOp, Block, FloatPredicate, IntPredicate, Opcode, Type, Value, borrowed_text, epoch};
use llvm_sys::LLVMAtomicOrdering::{self, *};
use llvm_sys::core::*;

const ACCESSES: &[Cast] = &[LLVMIsALoadInst, LLVMIsAStoreInst, LLVMIsAAtomicRMWInst, LLVMIsAAtomicCmpXchgInst];

/// What an access or a fence promises about the order of others, the weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Ordering {
    #[default]
    NotAtomic,
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}

impl Ordering {
    /// In the order of their discriminants.
    pub const ALL: [Ordering; 6] = {
        use Ordering::*;
        [NotAtomic, Relaxed, Acquire, Release, AcquireRelease, SequentiallyConsistent]
    };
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
        let instruction = ffi!(LLVMIsAInstruction(self.raw()));
        (!instruction.is_null()).then(|| ffi!(LLVMGetInstructionOpcode(instruction)))
    }

    pub fn is_a(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    pub fn block(self) -> Block {
        Block::new(ffi!(LLVMGetInstructionParent(self.raw_as(&[LLVMIsAInstruction]))))
    }

    pub fn next(self) -> Option<Value> {
        Value::present(ffi!(LLVMGetNextInstruction(self.raw_as(&[LLVMIsAInstruction]))))
    }

    /// The instruction must have no uses.
    pub fn erase(self) {
        let raw = self.raw_as(&[LLVMIsAInstruction]);
        assert!(ffi!(LLVMGetFirstUse(raw)).is_null(), "a Value that is still used was erased: {self:?}");
        epoch::erase(raw);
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
        assert!(self.block().is_finished() && !self.is_a(Opcode::LLVMPHI), "a block can't be split at {self:?}");
        Block::new(ffi!(joclrs_split_block(self.raw_as(&[LLVMIsAInstruction]))))
    }

    /// Removes the flags, metadata and attributes of an instruction or function. `byval` goes too.
    pub fn drop_assumptions(self) {
        ffi!(joclrs_drop_assumptions(self.raw_as(&[LLVMIsAInstruction, LLVMIsAFunction])));
    }

    /// The source line, or 0.
    pub fn line(self) -> u32 {
        ffi!(LLVMGetDebugLocLine(self.raw_as(&[LLVMIsAInstruction, LLVMIsAFunction])))
    }

    /// The function that this instruction calls directly.
    pub fn callee(self) -> Option<Value> {
        Value::present(ffi!(joclrs_direct_callee(self.raw())))
    }

    /// The [tag](Value::set_tag) of the function that this instruction calls directly.
    pub fn callee_tag(self) -> Option<u32> {
        ffi!(joclrs_callee_tag(self.raw())).try_into().ok()
    }

    /// The called intrinsic's name without its types, such as `llvm.fma`. [`Value::called_intrinsic`] is cheaper.
    pub fn intrinsic(self) -> Option<String> {
        let mut length = 0;
        let start = ffi!(joclrs_intrinsic_base_name(self.intrinsic_id()?, &mut length));
        Some(borrowed_text(start, length))
    }

    /// Promises that a call's result lies in `0..end`.
    pub fn set_result_range(self, end: u64) {
        assert!(self.ty().is_int(), "only an integer has a range");
        ffi!(joclrs_set_result_range(self.raw_as(&[LLVMIsACallInst]), end));
    }

    pub fn incoming(self) -> Vec<(Value, Block)> {
        (0..ffi!(LLVMCountIncoming(self.raw_as(&[LLVMIsAPHINode]))))
            .map(|i| {
                (
                    Value::new(ffi!(LLVMGetIncomingValue(self.raw(), i))),
                    Block::new(ffi!(LLVMGetIncomingBlock(self.raw(), i))),
                )
            })
            .collect()
    }

    pub fn add_incoming(self, value: Value, from: Block) {
        ffi!(LLVMAddIncoming(self.raw_as(&[LLVMIsAPHINode]), &mut value.raw(), &mut from.raw(), 1));
    }

    pub fn add_case(self, value: Value, target: Block) {
        ffi!(LLVMAddCase(self.raw_as(&[LLVMIsASwitchInst]), value.raw_as(&[LLVMIsAConstantInt]), target.raw()));
    }

    /// A conditional branch's condition.
    pub fn condition(self) -> Option<Value> {
        (self.is_a(Opcode::LLVMBr) && ffi!(LLVMIsConditional(self.raw())) != 0).then(|| self.operand(0))
    }

    pub fn set_branch_weights(self, taken: u32, not_taken: u32) {
        ffi!(joclrs_set_branch_weights(self.raw_as(&[LLVMIsAInstruction]), taken, not_taken));
    }

    /// The successor of a conditional branch that is marked as hardly ever taken.
    pub fn rare_edge(self) -> Option<usize> {
        self.condition().and_then(|_| (0..2).find(|&edge| ffi!(joclrs_is_rarely_taken(self.raw(), edge as u32))))
    }

    pub fn int_predicate(self) -> IntPredicate {
        ffi!(LLVMGetICmpPredicate(self.raw_as(&[LLVMIsAICmpInst])))
    }

    pub fn float_predicate(self) -> FloatPredicate {
        ffi!(LLVMGetFCmpPredicate(self.raw_as(&[LLVMIsAFCmpInst])))
    }

    pub fn atomic_op(self) -> AtomicOp {
        ffi!(LLVMGetAtomicRMWBinOp(self.raw_as(&[LLVMIsAAtomicRMWInst])))
    }

    /// Whether a load or store is volatile or atomic.
    pub fn is_volatile(self) -> bool {
        self.has_volatile_flag() || self.ordering() != Ordering::NotAtomic
    }

    /// Whether an access is volatile, be it atomic or not.
    pub fn has_volatile_flag(self) -> bool {
        ffi!(LLVMGetVolatile(self.raw_as(ACCESSES))) != 0
    }

    pub fn set_volatile(self, is_volatile: bool) {
        ffi!(LLVMSetVolatile(self.raw_as(ACCESSES), is_volatile.into()));
    }

    /// Of an access or a fence. A compare-and-swap gives the one that it has when it succeeds.
    pub fn ordering(self) -> Ordering {
        let ordering = match self.opcode() {
            Some(Opcode::LLVMAtomicCmpXchg) => ffi!(LLVMGetCmpXchgSuccessOrdering(self.raw())),
            Some(Opcode::LLVMFence) => ffi!(LLVMGetOrdering(self.raw())),
            _ => ffi!(LLVMGetOrdering(self.raw_as(ACCESSES))),
        };
        match ordering {
            LLVMAtomicOrderingNotAtomic => Ordering::NotAtomic,
            LLVMAtomicOrderingUnordered | LLVMAtomicOrderingMonotonic => Ordering::Relaxed,
            LLVMAtomicOrderingAcquire => Ordering::Acquire,
            LLVMAtomicOrderingRelease => Ordering::Release,
            LLVMAtomicOrderingAcquireRelease => Ordering::AcquireRelease,
            LLVMAtomicOrderingSequentiallyConsistent => Ordering::SequentiallyConsistent,
        }
    }

    /// Of an access.
    pub fn set_ordering(self, ordering: Ordering) {
        match self.is_a(Opcode::LLVMAtomicCmpXchg) {
            true => ffi!(LLVMSetCmpXchgSuccessOrdering(self.raw(), ordering.into())),
            false => ffi!(LLVMSetOrdering(self.raw_as(ACCESSES), ordering.into())),
        }
    }

    /// Whether the build's options let this division become a product.
    pub fn allows_reciprocal(self) -> bool {
        let raw = self.raw_as(&[LLVMIsAInstruction]);
        ffi!(LLVMCanValueUseFastMathFlags(raw)) != 0
            && ffi!(LLVMGetFastMathFlags(raw)) & llvm_sys::LLVMFastMathAllowReciprocal != 0
    }

    pub fn set_alignment(self, bytes: u64) {
        assert!(bytes.is_power_of_two() && bytes <= u32::MAX.into(), "there is no alignment of {bytes} bytes");
        ffi!(LLVMSetAlignment(
            self.raw_as(&[LLVMIsALoadInst, LLVMIsAStoreInst, LLVMIsAAllocaInst, LLVMIsAGlobalVariable]),
            bytes as u32
        ));
    }

    pub fn allocated_type(self) -> Type {
        Type::new(ffi!(LLVMGetAllocatedType(self.raw_as(&[LLVMIsAAllocaInst]))))
    }

    /// The type that a `getelementptr` steps over.
    pub fn indexed_type(self) -> Type {
        Type::new(ffi!(LLVMGetGEPSourceElementType(self.raw_as(&[LLVMIsAGetElementPtrInst]))))
    }

    /// Whether this is an `or` whose operands share no bit, and so an addition.
    pub fn is_disjoint_or(self) -> bool {
        self.is_a(Opcode::LLVMOr) && ffi!(LLVMGetIsDisjoint(self.raw())) != 0
    }

    /// Whether this is a conversion from unsigned whose operand is known not to be negative.
    pub fn converts_non_negative(self) -> bool {
        self.is_a(Opcode::LLVMUIToFP) && ffi!(LLVMGetNNeg(self.raw())) != 0
    }

    /// Whether this is an `add`, `mul` or `shl` that LLVM has proved not to wrap as unsigned.
    pub fn never_wraps_unsigned(self) -> bool {
        matches!(self.opcode(), Some(Opcode::LLVMAdd | Opcode::LLVMMul | Opcode::LLVMShl))
            && ffi!(LLVMGetNUW(self.raw())) != 0
    }

    /// Asks the unroller for `count` iterations at a time of the loop that this branch repeats.
    pub fn request_unrolling(self, count: u32) {
        ffi!(joclrs_request_unrolling(self.raw_as(&[LLVMIsAInstruction]), count));
    }

    /// The indices of an `extractvalue` or `insertvalue`.
    pub fn indices(self) -> Vec<u32> {
        let raw = self.raw_as(&[LLVMIsAExtractValueInst, LLVMIsAInsertValueInst]);
        ffi!(std::slice::from_raw_parts(LLVMGetIndices(raw), LLVMGetNumIndices(raw) as usize)).to_vec()
    }

    /// A shuffle's choices; `None` is poison.
    pub fn shuffle_mask(self) -> Vec<Option<u64>> {
        (0..ffi!(LLVMGetNumMaskElements(self.raw_as(&[LLVMIsAShuffleVectorInst]))))
            .map(|i| ffi!(LLVMGetMaskValue(self.raw(), i)).try_into().ok())
            .collect()
    }
}
