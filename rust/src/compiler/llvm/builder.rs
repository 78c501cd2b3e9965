//! Makes instructions. Operations on constants fold, so a result need not be an instruction.

use super::extras::*;
use super::operands::*;
use super::value::raw_values;
use super::{AtomicOp, Block, Context, Error, FloatPredicate, IntPredicate, Opcode, Ordering, Type, Value, intrinsic};
use llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingSequentiallyConsistent as SEQUENTIAL;
use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMInstructionGetDebugLoc;
use llvm_sys::prelude::*;
use std::cell::Cell;
use std::ffi::c_char;

const UNNAMED: *const c_char = c"".as_ptr();

pub struct Builder<'c> {
    raw: LLVMBuilderRef,
    context: &'c Context,
    /// The block that LLVM's builder points into, and the instruction that it inserts before.
    position: Cell<Option<(Block, Option<Value>)>>,
}

macro_rules! binary_operations {
    ($($name:ident $opcode:ident),*) => {$(
        pub fn $name(&self, left: Value, right: Value) -> Value {
            self.binary(Opcode::$opcode, left, right)
        }
    )*};
}

macro_rules! comparisons {
    ($($name:ident $predicate:ident),*) => {$(
        pub fn $name(&self, left: Value, right: Value) -> Value {
            self.compare(IntPredicate::$predicate, left, right)
        }
    )*};
}

impl<'c> Builder<'c> {
    pub fn new(context: &'c Context) -> Builder<'c> {
        Builder { raw: ffi!(LLVMCreateBuilderInContext(context.raw())), context, position: Cell::new(None) }
    }

    pub fn context(&self) -> &'c Context {
        self.context
    }

    /// LLVM's builder, once it is sure that its position still exists.
    fn positioned(&self) -> LLVMBuilderRef {
        let (block, next) = self.position.get().expect("a Builder was used before it had a position");
        let block = block.raw();
        let has_moved = next.is_some_and(|next| ffi!(LLVMGetInstructionParent(next.raw())) != block);
        assert!(!has_moved, "a Builder's position has moved to another block");
        self.raw
    }

    pub fn at_end(&self, block: Block) -> &Self {
        self.context.assert_newest();
        ffi!(LLVMPositionBuilderAtEnd(self.raw, block.raw()));
        self.position.set(Some((block, None)));
        self
    }

    /// Builds in front of `instruction`, with its source line.
    pub fn before(&self, instruction: Value) -> &Self {
        self.context.assert_newest();
        self.position.set(Some((instruction.block(), Some(instruction))));
        ffi!(LLVMPositionBuilderBefore(self.raw, instruction.raw()));
        ffi!(LLVMSetCurrentDebugLocation2(self.raw, LLVMInstructionGetDebugLoc(instruction.raw())));
        self
    }

    /// Builds behind `instruction`, or behind all phis if it is one.
    pub fn after(&self, instruction: Value) -> &Self {
        let next =
            if instruction.is_a(Opcode::LLVMPHI) { instruction.block().first_statement() } else { instruction.next() };
        match next {
            Some(next) => self.before(next),
            None => self.at_end(instruction.block()),
        }
    }

    pub fn block(&self) -> Block {
        Block::new(ffi!(LLVMGetInsertBlock(self.positioned())))
    }

    pub fn new_block(&self, name: &str) -> Block {
        self.block().function().append_block(name)
    }

    pub fn i32(&self, value: i64) -> Value {
        self.context.int(32).int(value)
    }

    pub fn i64(&self, value: i64) -> Value {
        self.context.int(64).int(value)
    }

    pub fn bool(&self, value: bool) -> Value {
        self.context.int(1).int(value.into())
    }

    pub fn binary(&self, opcode: Opcode, left: Value, right: Value) -> Value {
        assert_fit(fit_binary(opcode, left.ty(), right.ty()), "a binary operation", &[left, right]);
        Value::new(ffi!(LLVMBuildBinOp(self.positioned(), opcode, left.raw(), right.raw(), UNNAMED)))
    }

    binary_operations!(add LLVMAdd, sub LLVMSub, mul LLVMMul, udiv LLVMUDiv, urem LLVMURem, shl LLVMShl,
        lshr LLVMLShr, and LLVMAnd, or LLVMOr, xor LLVMXor);

    comparisons!(eq LLVMIntEQ, ne LLVMIntNE, ult LLVMIntULT, ule LLVMIntULE, slt LLVMIntSLT);

    pub fn not(&self, value: Value) -> Value {
        assert_fit(value.ty().scalar().is_int(), "not", &[value]);
        Value::new(ffi!(LLVMBuildNot(self.positioned(), value.raw(), UNNAMED)))
    }

    pub fn fneg(&self, value: Value) -> Value {
        assert_fit(value.ty().scalar().is_real(), "fneg", &[value]);
        Value::new(ffi!(LLVMBuildFNeg(self.positioned(), value.raw(), UNNAMED)))
    }

    pub fn compare(&self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        let scalar = left.ty().scalar();
        assert_fit(left.ty() == right.ty() && (scalar.is_int() || scalar.is_pointer()), "icmp", &[left, right]);
        Value::new(ffi!(LLVMBuildICmp(self.positioned(), predicate, left.raw(), right.raw(), UNNAMED)))
    }

    pub fn compare_floats(&self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        assert_fit(left.ty() == right.ty() && left.ty().scalar().is_real(), "fcmp", &[left, right]);
        Value::new(ffi!(LLVMBuildFCmp(self.positioned(), predicate, left.raw(), right.raw(), UNNAMED)))
    }

    pub fn select(&self, condition: Value, if_true: Value, if_false: Value) -> Value {
        assert_fit(fit_select(condition.ty(), if_true.ty(), if_false.ty()), "select", &[condition, if_true, if_false]);
        Value::new(ffi!(LLVMBuildSelect(self.positioned(), condition.raw(), if_true.raw(), if_false.raw(), UNNAMED)))
    }

    pub fn freeze(&self, value: Value) -> Value {
        Value::new(ffi!(LLVMBuildFreeze(self.positioned(), value.raw(), UNNAMED)))
    }

    /// The same integer, of which LLVM then knows nothing. It costs no instruction.
    pub fn opaque(&self, integer: Value) -> Value {
        Value::new(ffi!(joclrs_build_opaque(self.positioned(), integer.raw())))
    }

    pub fn cast(&self, opcode: Opcode, value: Value, to: Type) -> Value {
        assert!(fit_cast(opcode, value.ty(), to), "the operands don't fit {opcode:?}: {value:?} to {to:?}");
        Value::new(ffi!(LLVMBuildCast(self.positioned(), opcode, value.raw(), to.raw(), UNNAMED)))
    }

    pub fn bitcast(&self, value: Value, to: Type) -> Value {
        self.cast(Opcode::LLVMBitCast, value, to)
    }

    /// A pointer as an `i64`.
    pub fn address_of(&self, pointer: Value) -> Value {
        self.cast(Opcode::LLVMPtrToInt, pointer, self.context.int(64))
    }

    pub fn cast_pointer(&self, pointer: Value, to: Type) -> Value {
        if pointer.ty() == to { pointer } else { self.cast(Opcode::LLVMAddrSpaceCast, pointer, to) }
    }

    /// Extends or truncates an integer, or each element of a vector.
    pub fn resize(&self, value: Value, bits: u32, signed: bool) -> Value {
        assert_fit(value.ty().scalar().is_int(), "an integer cast", &[value]);
        Value::new(ffi!(LLVMBuildIntCast2(
            self.positioned(),
            value.raw(),
            value.ty().with_int_bits(bits).raw(),
            signed.into(),
            UNNAMED
        )))
    }

    pub fn extract(&self, vector: Value, index: Value) -> Value {
        assert_fit(vector.ty().is_vector() && index.ty().is_int(), "extractelement", &[vector, index]);
        Value::new(ffi!(LLVMBuildExtractElement(self.positioned(), vector.raw(), index.raw(), UNNAMED)))
    }

    pub fn insert(&self, vector: Value, element: Value, index: Value) -> Value {
        let fit = vector.ty().is_vector() && vector.ty().element() == element.ty() && index.ty().is_int();
        assert_fit(fit, "insertelement", &[vector, element, index]);
        Value::new(ffi!(LLVMBuildInsertElement(self.positioned(), vector.raw(), element.raw(), index.raw(), UNNAMED)))
    }

    /// A member of a vector, array or struct.
    pub fn member(&self, whole: Value, index: u64) -> Value {
        if whole.ty().is_vector() {
            return self.extract(whole, self.i32(index as i64));
        }
        Value::new(ffi!(LLVMBuildExtractValue(self.positioned(), whole.raw(), whole.ty().member_index(index), UNNAMED)))
    }

    /// A vector, array or struct made of its members.
    pub fn assemble(&self, ty: Type, members: impl IntoIterator<Item = Value>) -> Value {
        (0..).zip(members).fold(ty.zero(), |whole, (index, member)| {
            if ty.is_vector() {
                return self.insert(whole, member, self.i32(index as i64));
            }
            assert_fit(ty.member(index) == member.ty(), "insertvalue", &[whole, member]);
            let index = ty.member_index(index);
            Value::new(ffi!(LLVMBuildInsertValue(self.positioned(), whole.raw(), member.raw(), index, UNNAMED)))
        })
    }

    /// Picks elements from `first` followed by `second`.
    pub fn shuffle(&self, first: Value, second: Value, picks: impl IntoIterator<Item = u64>) -> Value {
        assert_fit(first.ty().is_vector() && first.ty() == second.ty(), "shufflevector", &[first, second]);
        let (int, count) = (self.context.int(32), 2 * first.ty().count());
        let checked = picks.into_iter().inspect(|&pick| assert!(pick < count, "there is no element {pick} to pick"));
        let picks: Vec<Value> = checked.map(|pick| int.int(pick as i64)).collect();
        Value::new(ffi!(LLVMBuildShuffleVector(
            self.positioned(),
            first.raw(),
            second.raw(),
            Value::constant_vector(&picks).raw(),
            UNNAMED
        )))
    }

    pub fn pick(&self, vector: Value, picks: impl IntoIterator<Item = u64>) -> Value {
        self.shuffle(vector, vector.ty().poison(), picks)
    }

    pub fn splat(&self, scalar: Value, count: u64) -> Value {
        self.pick(self.insert(scalar.ty().vector(count).poison(), scalar, self.i32(0)), (0..count).map(|_| 0))
    }

    /// A variable of the function, wherever the builder stands.
    pub fn variable(&self, ty: Type) -> Value {
        let entry = self.block().function().entry_block();
        let at_entry = Builder::new(self.context);
        match entry.first_statement() {
            Some(first) => at_entry.before(first),
            None => at_entry.at_end(entry),
        };
        Value::new(ffi!(LLVMBuildAlloca(at_entry.positioned(), ty.raw_sized(), UNNAMED)))
    }

    /// Assumes no alignment.
    pub fn load(&self, ty: Type, pointer: Value) -> Value {
        let load = Value::new(ffi!(LLVMBuildLoad2(self.positioned(), ty.raw_sized(), pointer.raw(), UNNAMED)));
        load.set_alignment(1);
        load
    }

    pub fn load_volatile(&self, ty: Type, pointer: Value) -> Value {
        let load = self.load(ty, pointer);
        load.set_volatile(true);
        load
    }

    /// Assumes no alignment.
    pub fn store(&self, value: Value, pointer: Value) -> Value {
        assert_fit(value.ty().is_sized() && pointer.ty().is_pointer(), "store", &[value, pointer]);
        let store = Value::new(ffi!(LLVMBuildStore(self.positioned(), value.raw(), pointer.raw())));
        store.set_alignment(1);
        store
    }

    /// The content of a [`Builder::variable`].
    pub fn read(&self, variable: Value) -> Value {
        self.load(variable.allocated_type(), variable)
    }

    /// The address of element `index` in an array of `element`; wraps around. A narrow index is signed.
    pub fn index(&self, element: Type, pointer: Value, index: Value) -> Value {
        assert_fit(fit_index(pointer.ty(), index.ty()), "getelementptr", &[pointer, index]);
        let element = element.raw_sized();
        Value::new(ffi!(LLVMBuildGEP2(self.positioned(), element, pointer.raw(), &mut index.raw(), 1, UNNAMED)))
    }

    pub fn offset(&self, pointer: Value, bytes: Value) -> Value {
        if bytes.is_zero() && !bytes.ty().is_vector() {
            pointer
        } else {
            self.index(self.context.int(8), pointer, bytes)
        }
    }

    pub fn offset_by(&self, pointer: Value, bytes: u64) -> Value {
        self.offset(pointer, self.i64(bytes as i64))
    }

    /// The bytes that a `getelementptr` adds to its pointer.
    pub fn gep_offset(&self, gep: Value) -> Value {
        Value::new(ffi!(joclrs_build_gep_offset(self.positioned(), gep.raw_as(&[LLVMIsAGetElementPtrInst]))))
    }

    /// A constant expression as an instruction.
    pub fn constant_expression(&self, expression: Value) -> Value {
        Value::new(ffi!(joclrs_build_constant_expression(self.positioned(), expression.raw_as(&[LLVMIsAConstantExpr]))))
    }

    /// Loads a naturally aligned integer.
    pub fn load_atomically(&self, ty: Type, pointer: Value) -> Value {
        let load = self.load(ty, pointer);
        load.set_alignment((ty.bits() / 8).into());
        ffi!(LLVMSetOrdering(load.raw(), SEQUENTIAL));
        load
    }

    /// Returns the old value.
    pub fn atomic(&self, op: AtomicOp, pointer: Value, operand: Value) -> Value {
        assert_fit(pointer.ty().is_pointer() && operand.ty().is_sized(), "atomicrmw", &[pointer, operand]);
        Value::new(ffi!(LLVMBuildAtomicRMW(self.positioned(), op, pointer.raw(), operand.raw(), SEQUENTIAL, 0)))
    }

    /// Returns the old value.
    pub fn compare_and_swap(&self, pointer: Value, expected: Value, new: Value) -> Value {
        let fit = pointer.ty().is_pointer() && new.ty().is_sized() && expected.ty() == new.ty();
        assert_fit(fit, "cmpxchg", &[pointer, expected, new]);
        let pair = ffi!(LLVMBuildAtomicCmpXchg(
            self.positioned(),
            pointer.raw(),
            expected.raw(),
            new.raw(),
            SEQUENTIAL,
            SEQUENTIAL,
            0
        ));
        self.member(Value::new(pair), 0)
    }

    /// What an `atomicrmw` would leave in memory that holds `old`.
    pub fn atomic_result(&self, update: Value, old: Value) -> Value {
        assert_fit(update.ty() == old.ty(), "one another", &[update, old]);
        Value::new(ffi!(joclrs_build_atomic_result(
            self.positioned(),
            update.raw_as(&[LLVMIsAAtomicRMWInst]),
            old.raw()
        )))
    }

    pub fn fence(&self, ordering: Ordering) {
        ffi!(LLVMBuildFence(self.positioned(), ordering.into(), 0, UNNAMED));
    }

    pub fn call(&self, function: Value, arguments: &[Value]) -> Value {
        let (callee, signature) = (function.raw_as(&[LLVMIsAFunction]), function.value_type().raw());
        let (mut raw, count) = (raw_values(arguments), arguments.len() as u32);
        Value::new(ffi!(LLVMBuildCall2(self.positioned(), signature, callee, raw.as_mut_ptr(), count, UNNAMED)))
    }

    /// Calls the overload of an intrinsic that fits `result` and `arguments`.
    pub fn intrinsic(&self, name: &str, result: Type, arguments: &[Value]) -> Value {
        self.intrinsic_by_id(intrinsic::id_of(name), result, arguments)
    }

    fn intrinsic_by_id(&self, id: u32, result: Type, arguments: &[Value]) -> Value {
        let (mut raw, count) = (raw_values(arguments), arguments.len() as u32);
        let call = ffi!(joclrs_build_intrinsic(self.positioned(), id, result.raw(), raw.as_mut_ptr(), count));
        assert_fit(!call.is_null(), "the intrinsic and its result", arguments);
        Value::new(call)
    }

    /// Calls an intrinsic whose result has its first argument's type.
    pub fn apply(&self, name: &str, arguments: &[Value]) -> Value {
        self.intrinsic(name, arguments[0].ty(), arguments)
    }

    /// The operation of `model`, without its flags, on other operands. It must work on each element alone.
    pub fn like(&self, model: Value, result: Type, operands: &[Value]) -> Result<Value, Error> {
        use Opcode::*;
        Ok(match (model.opcode().expect("an instruction"), operands) {
            (LLVMICmp, &[left, right]) => self.compare(model.int_predicate(), left, right),
            (LLVMFCmp, &[left, right]) => self.compare_floats(model.float_predicate(), left, right),
            (LLVMSelect, &[condition, if_true, if_false]) => self.select(condition, if_true, if_false),
            (LLVMFNeg, &[value]) => self.fneg(value),
            (LLVMFreeze, &[value]) => self.freeze(value),
            (LLVMCall, _) if let Some(id) = model.intrinsic_id() => self.intrinsic_by_id(id, result, operands),
            (
                opcode @ (LLVMTrunc | LLVMZExt | LLVMSExt | LLVMFPToUI | LLVMFPToSI | LLVMUIToFP | LLVMSIToFP
                | LLVMFPTrunc | LLVMFPExt | LLVMBitCast | LLVMPtrToInt | LLVMIntToPtr),
                &[value],
            ) => self.cast(opcode, value, result),
            (
                opcode @ (LLVMAdd | LLVMSub | LLVMMul | LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem | LLVMShl | LLVMLShr
                | LLVMAShr | LLVMAnd | LLVMOr | LLVMXor | LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv
                | LLVMFRem),
                &[left, right],
            ) => self.binary(opcode, left, right),
            _ => return Err(Error::UnsupportedOperation(format!("{model:?}"))),
        })
    }

    pub fn phi(&self, ty: Type, incoming: &[(Value, Block)]) -> Value {
        let phi = Value::new(ffi!(LLVMBuildPhi(self.positioned(), ty.raw(), UNNAMED)));
        for &(value, from) in incoming {
            phi.add_incoming(value, from);
        }
        phi
    }

    pub fn jump(&self, target: Block) {
        ffi!(LLVMBuildBr(self.positioned(), target.raw()));
    }

    pub fn branch(&self, condition: Value, if_true: Block, if_false: Block) -> Value {
        Value::new(ffi!(LLVMBuildCondBr(self.positioned(), condition.raw(), if_true.raw(), if_false.raw())))
    }

    pub fn switch(&self, value: Value, default: Block) -> Value {
        Value::new(ffi!(LLVMBuildSwitch(self.positioned(), value.raw(), default.raw(), 0)))
    }

    pub fn ret(&self, value: Option<Value>) {
        ffi!(
            value.map_or_else(
                || LLVMBuildRetVoid(self.positioned()),
                |value| LLVMBuildRet(self.positioned(), value.raw())
            )
        );
    }

    /// Runs `body` for each index in `start..end`, which must not be empty, going by `step`.
    pub fn counted_loop<T>(&self, start: Value, end: Value, step: Value, body: impl FnOnce(Value) -> T) -> T {
        if let [Some(first), Some(end), Some(step)] = [start, end, step].map(Value::as_int)
            && end - first <= step
        {
            return body(start);
        }
        let (before, head) = (self.block(), self.new_block("loop"));
        self.jump(head);
        let index = self.at_end(head).phi(start.ty(), &[(start, before)]);
        let result = body(index);
        let (next, done) = (self.add(index, step), self.new_block("done"));
        index.add_incoming(next, self.block());
        self.branch(self.ult(next, end), head, done);
        self.at_end(done);
        result
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        ffi!(LLVMDisposeBuilder(self.raw));
    }
}
