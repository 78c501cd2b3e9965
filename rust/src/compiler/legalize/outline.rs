//! Outlines each memory access: turns it into a call that LLVM can't see through.
//!
//! LLVM deletes or rewrites a load or store that it can prove out of bounds. Of a call it knows only the declared
//! effects, so it may move or share one, but the access is still there to be checked.

use super::annotation::{Annotation, Files, Purpose};
use super::atomics::atomic_kind;
use super::cfg::Cfg;
use super::names::is_builtin;
use super::ops::Op;
use super::sharing::may_be_shared;
use crate::abi::{AccessKind, AtomicKind};
use crate::compiler::llvm::{Builder, Intrinsic, Module, Opcode, Type, Value};
use rustc_hash::FxHashMap;

pub fn outline_accesses(module: &Module, function: Value, has_generic_pointers: bool) {
    let builder = Builder::new(module.context());
    let purpose = if is_builtin(function, "async_work_group_") { Purpose::AsyncCopy } else { Purpose::Plain };
    let outliner_with = |annotation: Annotation| Outliner {
        module,
        builder: &builder,
        annotation: Annotation { purpose, ..annotation }.to_operand(&builder),
    };
    let instructions = function.instructions();
    let obsolete: Vec<Value> =
        instructions.iter().filter_map(|&store| narrow_store(module, &builder, store, has_generic_pointers)).collect();
    obsolete.into_iter().for_each(Value::erase);

    for instruction in function.instructions() {
        builder.before(instruction);
        let operand = |index| instruction.operand(index);
        let outliner = || outliner_with(Annotation::of_llvm_access(instruction));
        match instruction.opcode() {
            Some(Opcode::LLVMLoad) => {
                let kind = if instruction.is_volatile() { AccessKind::VolatileLoad } else { AccessKind::Load };
                instruction.replace_with(outliner().load(kind, instruction.ty(), operand(0)));
            }
            Some(Opcode::LLVMStore) => {
                outliner().store(operand(1), operand(0));
                instruction.erase();
            }
            Some(Opcode::LLVMAtomicRMW) => {
                let kind = atomic_kind(instruction).expect("an expanded atomic");
                instruction.replace_with(outliner().atomic(kind, operand(0), &[operand(1)]));
            }
            Some(Opcode::LLVMAtomicCmpXchg) => {
                let old = outliner().atomic(AtomicKind::CompareSwap, operand(0), &[operand(1), operand(2)]);
                instruction.replace_with(builder.assemble(instruction.ty(), [old, builder.eq(old, operand(1))]));
            }
            Some(Opcode::LLVMCall) => outliner_with(Annotation::default()).bulk(instruction),
            _ => {}
        }
    }
}

/// Builds outlined accesses that share one annotation.
pub struct Outliner<'a, 'c> {
    pub module: &'a Module<'c>,
    pub builder: &'a Builder<'c>,
    pub annotation: Value,
}

impl Outliner<'_, '_> {
    pub fn load(&self, kind: AccessKind, ty: Type, pointer: Value) -> Value {
        if !ty.is_struct() && !ty.is_array() {
            return self.access(kind, ty, &[pointer]);
        }
        let member = |index| self.load(kind, ty.member(index), self.member_pointer(pointer, ty, index));
        self.builder.assemble(ty, (0..ty.count()).map(member))
    }

    pub fn store(&self, pointer: Value, value: Value) {
        let ty = value.ty();
        if !ty.is_struct() && !ty.is_array() {
            self.access(AccessKind::Store, self.module.context().void(), &[pointer, value]);
            return;
        }
        for index in 0..ty.count() {
            self.store_copy(self.member_pointer(pointer, ty, index), self.builder.member(value, index));
        }
    }

    /// Stores a piece of a struct or an array that is assigned whole.
    pub fn store_copy(&self, pointer: Value, piece: Value) {
        let annotation = Annotation { purpose: Purpose::Copy, ..Annotation::from_operand(self.annotation) };
        Outliner { annotation: annotation.to_operand(self.builder), ..*self }.store(pointer, piece);
    }

    fn member_pointer(&self, pointer: Value, ty: Type, index: u64) -> Value {
        self.builder.offset_by(pointer, self.module.offset_of(ty, index))
    }

    fn atomic(&self, kind: AtomicKind, pointer: Value, values: &[Value]) -> Value {
        self.access(AccessKind::Atomic(kind), values[0].ty(), &[&[pointer], values].concat())
    }

    fn access(&self, kind: AccessKind, result: Type, operands: &[Value]) -> Value {
        let call =
            Op::Outlined(kind).build(self.module, self.builder, result, &[&[self.annotation], operands].concat());
        // Work-items that count on lock-step must have rejoined here.
        if Annotation::from_operand(self.annotation).is_volatile {
            call.make_convergent();
        }
        call
    }

    fn bulk(&self, call: Value) {
        let op = match call.called_intrinsic() {
            Some(Intrinsic::Memcpy | Intrinsic::MemcpyInline | Intrinsic::Memmove) => Op::Copy,
            Some(Intrinsic::Memset | Intrinsic::MemsetInline) => Op::Fill,
            _ => return,
        };
        let bytes = self.builder.resize(call.operand(2), 64, false);
        let operands = [self.annotation, call.operand(0), call.operand(1), bytes];
        call.replace_with(op.build(self.module, self.builder, call.ty(), &operands));
    }
}

/// Clang assigns to `p->x` by rewriting all of `*p`, which would race with a work-item that assigns to `p->y`.
/// Stores the one component instead, and returns the old store.
fn narrow_store(module: &Module, builder: &Builder, store: Value, has_generic_pointers: bool) -> Option<Value> {
    let changed = store.is_a(Opcode::LLVMStore).then(|| store.operand(0))?;
    let old = changed.is_a(Opcode::LLVMInsertElement).then(|| changed.operand(0))?;
    let pointer = store.operand(1);
    // Clang puts the load, the store and at most three other instructions in a row.
    const WINDOW: usize = 5;
    let mut between = std::iter::successors(old.is_a(Opcode::LLVMLoad).then_some(old), |it| it.next()).take(WINDOW);
    let writes = |it: &Value| it.is_a(Opcode::LLVMStore) || it.is_a(Opcode::LLVMCall);
    if between.find(writes) != Some(store) || old.operand(0) != pointer || !may_be_shared(pointer, has_generic_pointers)
    {
        return None;
    }
    let index = builder.before(store).resize(changed.operand(2), 64, false);
    let bytes = builder.mul(index, builder.i64(module.size_of(changed.ty().element()) as i64));
    builder.store(changed.operand(1), builder.offset(pointer, bytes)).set_volatile(store.has_volatile_flag());
    Some(store)
}

/// Moves locations from debug information into annotations. Inlining has given the built-ins their callers' locations.
pub fn record_locations(module: &Module, function: Value, files: &mut Files) {
    let builder = Builder::new(module.context());
    for instruction in function.instructions() {
        if Op::of(instruction).is_some_and(Op::has_location) {
            let annotation = Annotation { location: files.locate(instruction), ..Annotation::of(instruction) };
            instruction.set_operand(0, annotation.to_operand(&builder));
        } else if matches!(instruction.called_intrinsic(), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)) {
            instruction.erase();
        }
    }
}

/// Gives a load the location of an equal one that dominates it, so that LLVM can eliminate it. If it is out of bounds,
/// the earlier one is reported anyway.
pub fn share_locations_of_repeated_loads(function: Value) {
    let cfg = Cfg::new(function);
    let mut latest: FxHashMap<(Type, Value), Value> = FxHashMap::default();
    for load in cfg.instructions().into_iter().filter(|&it| Op::of(it) == Some(Op::Outlined(AccessKind::Load))) {
        let earlier = latest.entry((load.ty(), load.operand(1))).or_insert(load);
        if cfg.dominates(cfg.number[&earlier.block()], cfg.number[&load.block()]) {
            load.set_operand(0, earlier.operand(0));
        } else {
            *earlier = load;
        }
    }
}
