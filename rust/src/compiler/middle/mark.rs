//! Turns every memory access into an opaque call that knows its source line.

use super::atomics::atomic_kind;
use super::{Cfg, Op};
use crate::compiler::layout::{AccessKind, AtomicKind};
use crate::compiler::llvm::{Builder, Module, Opcode, Type, Value};
use rustc_hash::FxHashMap;

pub fn mark_accesses(module: &Module, function: Value) {
    let builder = Builder::new(module.context());
    let marker = Marker { module, builder: &builder, line: builder.i32(0) };
    let instructions = function.instructions();
    let obsolete: Vec<Value> = instructions.iter().filter_map(|&store| narrow_store(module, &builder, store)).collect();
    obsolete.into_iter().for_each(Value::erase);

    for instruction in function.instructions() {
        builder.before(instruction);
        let operand = |index| instruction.operand(index);
        match instruction.opcode() {
            Some(Opcode::LLVMLoad) => {
                let kind = if instruction.is_volatile() { AccessKind::VolatileLoad } else { AccessKind::Load };
                instruction.replace_with(marker.load(kind, instruction.ty(), operand(0)));
            }
            Some(Opcode::LLVMStore) => {
                marker.store(operand(1), operand(0));
                instruction.erase();
            }
            Some(Opcode::LLVMAtomicRMW) => {
                let kind = atomic_kind(instruction).expect("an expanded atomic");
                instruction.replace_with(marker.atomic(kind, operand(0), &[operand(1)]));
            }
            Some(Opcode::LLVMAtomicCmpXchg) => {
                let old = marker.atomic(AtomicKind::CompareSwap, operand(0), &[operand(1), operand(2)]);
                instruction.replace_with(builder.assemble(instruction.ty(), [old, builder.eq(old, operand(1))]));
            }
            Some(Opcode::LLVMCall) => marker.bulk(instruction),
            _ => {}
        }
    }
}

/// Builds marked accesses of one line.
pub struct Marker<'a, 'c> {
    pub module: &'a Module<'c>,
    pub builder: &'a Builder<'c>,
    pub line: Value,
}

impl Marker<'_, '_> {
    pub fn load(&self, kind: AccessKind, ty: Type, pointer: Value) -> Value {
        if !ty.is_struct() && !ty.is_array() {
            return Op::Marked(kind).build(self.module, self.builder, ty, &[self.line, pointer]);
        }
        let member = |index| self.load(kind, ty.member(index), self.member_pointer(pointer, ty, index));
        self.builder.assemble(ty, (0..ty.count()).map(member))
    }

    pub fn store(&self, pointer: Value, value: Value) {
        let ty = value.ty();
        if !ty.is_struct() && !ty.is_array() {
            let void = self.module.context().void();
            Op::Marked(AccessKind::Store).build(self.module, self.builder, void, &[self.line, pointer, value]);
            return;
        }
        for index in 0..ty.count() {
            self.store(self.member_pointer(pointer, ty, index), self.builder.member(value, index));
        }
    }

    fn member_pointer(&self, pointer: Value, ty: Type, index: u64) -> Value {
        self.builder.offset_by(pointer, self.module.offset_of(ty, index))
    }

    fn atomic(&self, kind: AtomicKind, pointer: Value, values: &[Value]) -> Value {
        let operands = [&[self.line, pointer], values].concat();
        Op::Marked(AccessKind::Atomic(kind)).build(self.module, self.builder, values[0].ty(), &operands)
    }

    fn bulk(&self, call: Value) {
        let op = match call.intrinsic().as_deref() {
            Some("llvm.memcpy" | "llvm.memcpy.inline" | "llvm.memmove") => Op::Copy,
            Some("llvm.memset" | "llvm.memset.inline") => Op::Fill,
            _ => return,
        };
        let bytes = self.builder.resize(call.operand(2), 64, false);
        let operands = [self.line, call.operand(0), call.operand(1), bytes];
        call.replace_with(op.build(self.module, self.builder, call.ty(), &operands));
    }
}

/// Clang assigns to `p->x` by rewriting all of `*p`, which would race with a work-item that assigns to `p->y`.
/// Stores the one component instead, and returns the old store.
fn narrow_store(module: &Module, builder: &Builder, store: Value) -> Option<Value> {
    let changed = store.is_a(Opcode::LLVMStore).then(|| store.operand(0))?;
    let old = changed.is_a(Opcode::LLVMInsertElement).then(|| changed.operand(0))?;
    let pointer = store.operand(1);
    let mut between = std::iter::successors(old.is_a(Opcode::LLVMLoad).then_some(old), |it| it.next()).take(5);
    let writes = |it: &Value| it.is_a(Opcode::LLVMStore) || it.is_a(Opcode::LLVMCall);
    if between.find(writes) != Some(store) || old.operand(0) != pointer || pointer.ty().address_space() == 0 {
        return None;
    }
    let index = builder.before(store).resize(changed.operand(2), 64, false);
    let bytes = builder.mul(index, builder.i64(module.size_of(changed.ty().element()) as i64));
    builder.store(changed.operand(1), builder.offset(pointer, bytes));
    Some(store)
}

/// Moves lines from debug information into operands. Inlining has given the built-ins their callers' lines.
pub fn record_lines(module: &Module, function: Value) {
    for instruction in function.instructions() {
        if Op::of(instruction).is_some_and(Op::has_line) {
            instruction.set_operand(0, module.context().int(32).int(instruction.line().into()));
        } else if instruction.intrinsic().is_some_and(|name| name.starts_with("llvm.lifetime")) {
            instruction.erase();
        }
    }
}

/// Lets LLVM see that a load repeats one that always precedes it. If it strays, the earlier one is reported anyway.
pub fn share_lines_of_repeated_loads(function: Value) {
    let cfg = Cfg::new(function);
    let mut latest: FxHashMap<(Type, Value), Value> = FxHashMap::default();
    for load in cfg.instructions().into_iter().filter(|&it| Op::of(it) == Some(Op::Marked(AccessKind::Load))) {
        let earlier = latest.entry((load.ty(), load.operand(1))).or_insert(load);
        if cfg.dominates(cfg.number[&earlier.block()], cfg.number[&load.block()]) {
            load.set_operand(0, earlier.operand(0));
        } else {
            *earlier = load;
        }
    }
}
