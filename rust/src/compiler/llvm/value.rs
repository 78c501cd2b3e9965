//! Constants, instructions, functions, globals and basic blocks.

use super::extras::*;
use super::{AtomicOp, FloatPredicate, IntPredicate, Opcode, Type, borrowed_text, list, take_message};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMAtomicOrdering, LLVMAttributeFunctionIndex, LLVMLinkage};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(pub(super) LLVMValueRef);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Block(pub(super) LLVMBasicBlockRef);

impl Value {
    pub(super) fn present(raw: LLVMValueRef) -> Option<Value> {
        (!raw.is_null()).then_some(Value(raw))
    }

    fn is(self, cast: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef) -> bool {
        !ffi!(cast(self.0)).is_null()
    }

    pub fn ty(self) -> Type {
        Type(ffi!(LLVMTypeOf(self.0)))
    }

    pub fn name(self) -> String {
        let mut length = 0;
        let start = ffi!(LLVMGetValueName2(self.0, &mut length));
        borrowed_text(start, length)
    }

    pub fn set_name(self, name: &str) {
        ffi!(LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()));
    }

    /// One entry for each use. Plain constants keep no list of theirs.
    pub fn users(self) -> Vec<Value> {
        list(ffi!(LLVMGetFirstUse(self.0)), LLVMGetNextUse).map(|link| Value(ffi!(LLVMGetUser(link)))).collect()
    }

    pub fn replace_uses_with(self, other: Value) {
        ffi!(LLVMReplaceAllUsesWith(self.0, other.0));
    }

    pub fn operand(self, index: usize) -> Value {
        Value(ffi!(LLVMGetOperand(self.0, index as u32)))
    }

    /// A call's operands are its arguments, without the callee.
    pub fn operands(self) -> Vec<Value> {
        let count = ffi!(LLVMGetNumOperands(self.0)) as usize - usize::from(self.is_a(Opcode::LLVMCall));
        (0..count).map(|index| self.operand(index)).collect()
    }

    pub fn set_operand(self, index: usize, operand: Value) {
        ffi!(LLVMSetOperand(self.0, index as u32, operand.0));
    }
}

/// Constants.
impl Value {
    pub fn constant_vector(elements: &[Value]) -> Value {
        Value(ffi!(LLVMConstVector(elements.as_ptr().cast_mut().cast(), elements.len() as u32)))
    }

    pub fn is_constant(self) -> bool {
        self.is(LLVMIsAConstant)
    }

    pub fn is_constant_expression(self) -> bool {
        self.is(LLVMIsAConstantExpr)
    }

    /// True of poison too.
    pub fn is_undefined(self) -> bool {
        ffi!(LLVMIsUndef(self.0)) != 0
    }

    pub fn is_zero(self) -> bool {
        ffi!(LLVMIsNull(self.0)) != 0
    }

    /// A scalar integer constant, sign-extended.
    pub fn as_int(self) -> Option<i64> {
        let fits = self.is(LLVMIsAConstantInt) && self.ty().is_int() && self.ty().bits() <= 64;
        fits.then(|| ffi!(LLVMConstIntGetSExtValue(self.0)))
    }

    /// A member of a constant vector, array or struct.
    pub fn constant_member(self, index: u64) -> Option<Value> {
        Value::present(ffi!(LLVMGetAggregateElement(self.0, index as u32)))
    }

    /// Turns the constant expressions over this global, where instructions use them, into instructions.
    pub fn expand_constant_users(self) {
        ffi!(joclrs_expand_constant_users(self.0));
    }
}

/// Instructions.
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
        ffi!(LLVMGetVolatile(self.0) != 0 || LLVMGetOrdering(self.0) != LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic)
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

/// Functions and global variables.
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

impl std::fmt::Debug for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(take_message(ffi!(LLVMPrintValueToString(self.0))).trim())
    }
}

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

    /// The first instruction that is no phi.
    pub fn first_statement(self) -> Option<Value> {
        let mut all = list(ffi!(LLVMGetFirstInstruction(self.0)), LLVMGetNextInstruction).map(Value);
        all.find(|instruction| !instruction.is_a(Opcode::LLVMPHI))
    }

    pub fn terminator(self) -> Value {
        Value::present(ffi!(LLVMGetBasicBlockTerminator(self.0))).expect("a finished block")
    }

    /// A conditional branch's true target comes first.
    pub fn successors(self) -> Vec<Block> {
        let end = self.terminator().0;
        (0..ffi!(LLVMGetNumSuccessors(end))).map(|index| Block(ffi!(LLVMGetSuccessor(end, index)))).collect()
    }
}
