//! Promotes variables to registers, by turning the outlined accesses that are provably in bounds back into loads and
//! stores, which LLVM's SROA then removes.
//!
//! A variable is given back whole or not at all, so one that stays in memory has outlined accesses only.

use super::bulk::variable_type;
use super::cfg::Cfg;
use super::ops::Op;
use super::unset::UnsetVariables;
use crate::abi::{AccessKind, argument_offsets};
use crate::compiler::llvm::{Builder, Module, Opcode, Type, Value};
use crate::compiler::tuning::LegalizeTuning;
use crate::compiler::{KernelSignature, ParameterKind};

/// Restores the accesses of the variables whose every access has a constant offset, and the constant reads of
/// constants. Returns whether there were any.
pub fn restore_safe_accesses(
    module: &Module,
    function: Value,
    signature: &KernelSignature,
    tuning: &LegalizeTuning,
    unset: &mut UnsetVariables,
) -> bool {
    let builder = Builder::new(module.context());
    let mut changed = false;
    for variable in variables(function) {
        let size = module.size_of(variable.allocated_type());
        let accesses = accesses_through(variable).filter(|accesses| {
            size <= tuning.max_promoted_bytes
                && accesses.iter().all(|&access| constant_place(module, access, size).is_some())
        });
        let Some(accesses) = accesses.filter(|accesses| !accesses.is_empty()) else { continue };
        let byte = unset.content(module, builder.after(variable), variable, module.context().int(8));
        fill(module, &builder, variable, byte, builder.i64(size as i64));
        for access in accesses {
            let pointer = access.operand(1);
            builder.before(access);
            access.replace_with(match Op::of(access) {
                Some(Op::Fill) => fill(module, &builder, pointer, access.operand(2), access.operand(3)),
                Some(Op::Outlined(AccessKind::Store)) => builder.store(access.operand(2), pointer),
                _ => builder.load(access.ty(), pointer),
            });
        }
        changed = true;
    }

    for load in function.instructions().into_iter().filter(|&it| Op::of(it) == Some(Op::Outlined(AccessKind::Load))) {
        let (base, _) = module.strip_constant_offset(load.operand(1));
        let Some(source) = Constant::behind(module, function, signature, base) else { continue };
        let Some(offset) = constant_place(module, load, source.size) else { continue };
        builder.before(load);
        load.replace_with(match source.argument_offset {
            Some(start) => argument_value(module, &builder, load.ty(), start + offset),
            None => builder.load(load.ty(), load.operand(1)),
        });
        changed = true;
    }
    changed
}

/// Reads a table or a struct argument in place, where a variable is only ever a copy of it.
pub fn forward_constant_copies(module: &Module, function: Value, signature: &KernelSignature) {
    let builder = Builder::new(module.context());
    for copy in Cfg::new(function).instructions().into_iter().filter(|&it| Op::of(it) == Some(Op::Copy)) {
        let (variable, source) = (copy.operand(1), copy.operand(2));
        let Some(constant) = Constant::behind(module, function, signature, source) else { continue };
        let is_whole = variable.is_a(Opcode::LLVMAlloca)
            && module.size_of(variable.allocated_type()) == constant.size
            && copy.operand(3).as_int() == Some(constant.size as i64);
        if is_whole && is_only_read(variable, copy) {
            copy.erase();
            builder.before(variable);
            variable.replace_with(builder.cast_pointer(source, variable.ty()));
        }
    }
}

/// A value of the launch's argument block, read by scalars.
pub fn argument_value(module: &Module, builder: &Builder, ty: Type, offset: u64) -> Value {
    if ty.is_vector() {
        let component = |index| argument_value(module, builder, ty.element(), offset + module.offset_of(ty, index));
        return builder.assemble(ty, (0..ty.count()).map(component));
    }
    if ty.is_pointer() {
        return builder.cast(Opcode::LLVMIntToPtr, argument_value(module, builder, ty.with_int_bits(64), offset), ty);
    }
    Op::Argument.build(module, builder, ty, &[builder.i64(offset as i64)])
}

/// Memory that never changes during a launch.
struct Constant {
    size: u64,
    /// Where a struct argument lies in the launch's argument block.
    argument_offset: Option<u64>,
}

impl Constant {
    fn behind(module: &Module, function: Value, signature: &KernelSignature, pointer: Value) -> Option<Constant> {
        // A private table that is read in place keeps the type of a private pointer.
        let opcode = if pointer.is_constant_expression() { Some(pointer.constant_opcode()) } else { pointer.opcode() };
        let pointer = if opcode == Some(Opcode::LLVMAddrSpaceCast) { pointer.operand(0) } else { pointer };
        if pointer.is_global_variable() && pointer.is_read_only() && !pointer.is_declaration() {
            return Some(Constant { size: module.size_of(variable_type(pointer)?), argument_offset: None });
        }
        let index = function.parameters().iter().position(|&parameter| parameter == pointer)?;
        let ParameterKind::Value { size } = signature.parameters[index].kind else { return None };
        Some(Constant { size: size as u64, argument_offset: Some(argument_offsets(signature)[index]) })
    }
}

/// Not lazy, since the caller erases instructions that are still to come.
pub fn variables(function: Value) -> Vec<Value> {
    function.instructions().into_iter().filter(|it| it.is_a(Opcode::LLVMAlloca)).collect()
}

fn fill(module: &Module, builder: &Builder, pointer: Value, byte: Value, bytes: Value) -> Value {
    builder.intrinsic("llvm.memset", module.context().void(), &[pointer, byte, bytes, builder.bool(false)])
}

/// The uses of a pointer and of the pointers offset from it, each with the pointer that it uses.
fn uses_through(pointer: Value) -> Vec<(Value, Value)> {
    let (mut pending, mut uses) = (vec![pointer], Vec::new());
    while let Some(pointer) = pending.pop() {
        for user in pointer.users() {
            if user.is_a(Opcode::LLVMGetElementPtr) { pending.push(user) } else { uses.push((user, pointer)) }
        }
    }
    uses
}

/// `None` if the variable's address is put to any other use.
fn accesses_through(variable: Value) -> Option<Vec<Value>> {
    let access = |(user, pointer): (Value, Value)| match Op::of(user)? {
        Op::Outlined(AccessKind::Load | AccessKind::VolatileLoad) | Op::Fill => Some(user),
        Op::Outlined(AccessKind::Store) => (user.operand(2) != pointer).then_some(user),
        _ => None,
    };
    uses_through(variable).into_iter().map(access).collect()
}

fn is_only_read(variable: Value, initialiser: Value) -> bool {
    uses_through(variable).into_iter().all(|(user, pointer)| match Op::of(user) {
        Some(Op::Outlined(AccessKind::Load)) => true,
        Some(Op::Copy) => user == initialiser || user.operand(1) != pointer,
        _ => false,
    })
}

/// The offset of an access that is constant and within an object of `size` bytes.
fn constant_place(module: &Module, access: Value, size: u64) -> Option<u64> {
    let (base, offset) = module.strip_constant_offset(access.operand(1));
    let bytes = match Op::of(access)? {
        Op::Fill => access.operand(3).as_int()? as u64,
        Op::Outlined(AccessKind::Store) => module.stored_size_of(access.operand(2).ty()),
        _ => module.stored_size_of(access.ty()),
    };
    let offset = u64::try_from(offset).ok()?;
    (!base.is_a(Opcode::LLVMGetElementPtr) && offset.checked_add(bytes)? <= size).then_some(offset)
}
