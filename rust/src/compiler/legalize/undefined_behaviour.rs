//! Removes undefined behaviour, on IR that no pass has touched.
//!
//! Afterwards no operation but a memory access has undefined behaviour or gives poison:
//! - a variable starts as zero (those that stay in memory are zeroed when their frame is made);
//! - `x / 0` is `x`, `x % 0` is 0, and `INT_MIN / -1` wraps;
//! - a shift takes its count modulo the width, and a vector index wraps likewise;
//! - a conversion to an integer saturates at 32 bits or more, with 0 for NaN;
//! - an unreachable path returns zero.

use super::annotation::Annotation;
use super::floats::widened;
use super::ops::Op;
use super::runtime_calls::call_runtime;
use super::unset::UnsetVariables;
use crate::abi::{RuntimeCall, Safety};
use crate::compiler::llvm::{Builder, FloatPredicate, Intrinsic, Module, Opcode, Value};

/// `is_own` is false for built-ins, which never use the result of a conversion that overflows.
pub fn remove(
    module: &Module,
    function: Value,
    is_own: bool,
    safety: Safety,
    runtime_calls: &mut Vec<RuntimeCall>,
    unset: &mut UnsetVariables,
) {
    let builder = Builder::new(module.context());
    let instructions = function.instructions();
    copy_by_value_parameters(module, &builder, function);
    function.drop_assumptions();

    for instruction in instructions {
        instruction.drop_assumptions();
        for (index, operand) in instruction.operands().into_iter().enumerate() {
            if operand.is_constant() && defined(operand) != operand {
                instruction.set_operand(index, defined(operand));
            }
        }
        builder.before(instruction);
        match instruction.opcode().expect("an instruction") {
            Opcode::LLVMAlloca => start_scalar_variable(module, &builder, instruction, unset),
            Opcode::LLVMBr | Opcode::LLVMSwitch if is_own && safety == Safety::Sanitize => {
                mark_branch(module, &builder, instruction, runtime_calls)
            }
            Opcode::LLVMUDiv | Opcode::LLVMSDiv | Opcode::LLVMURem | Opcode::LLVMSRem => {
                if is_own && safety.is_strict() {
                    let by_zero = any(&builder, builder.eq(instruction.operand(1), instruction.ty().zero()));
                    call_runtime(module, &builder, runtime_calls, RuntimeCall::DivisionByZero, by_zero, &[]);
                }
                define_division(&builder, instruction);
            }
            Opcode::LLVMShl | Opcode::LLVMLShr | Opcode::LLVMAShr => {
                wrap_operand(&builder, instruction, 1, instruction.ty().bits().into());
            }
            Opcode::LLVMExtractElement => wrap_operand(&builder, instruction, 1, instruction.operand(0).ty().count()),
            Opcode::LLVMInsertElement => wrap_operand(&builder, instruction, 2, instruction.ty().count()),
            Opcode::LLVMShuffleVector if instruction.shuffle_mask().contains(&None) => {
                let picks = instruction.shuffle_mask().into_iter().map(|pick| pick.unwrap_or(0));
                instruction.replace_with(builder.shuffle(instruction.operand(0), instruction.operand(1), picks));
            }
            opcode @ (Opcode::LLVMFPToSI | Opcode::LLVMFPToUI) => instruction.replace_with(match is_own {
                true => saturating_conversion(&builder, instruction),
                false => builder.freeze(builder.cast(opcode, instruction.operand(0), instruction.ty())),
            }),
            Opcode::LLVMUnreachable => {
                call_runtime(module, &builder, runtime_calls, RuntimeCall::Unreachable, builder.bool(true), &[]);
                let result = function.value_type().result();
                builder.ret((!result.is_void()).then(|| result.zero()));
                instruction.erase();
            }
            Opcode::LLVMCall => define_intrinsic(module, &builder, instruction, runtime_calls),
            _ => {}
        }
    }
}

/// Makes the copy that `byval` implies, as a checked one.
fn copy_by_value_parameters(module: &Module, builder: &Builder, function: Value) {
    for parameter in function.parameters() {
        let Some(ty) = parameter.by_value_type() else { continue };
        builder.before(function.entry_block().first_statement().expect("a terminator"));
        let (copy, name) = (builder.variable(ty), parameter.name());
        parameter.set_name("");
        copy.set_name(&name);
        parameter.replace_uses_with(copy);
        let operands =
            [Annotation::default().to_operand(builder), copy, parameter, builder.i64(module.size_of(ty) as i64)];
        Op::Copy.build(module, builder, module.context().void(), &operands);
    }
}

fn defined(constant: Value) -> Value {
    let ty = constant.ty();
    if constant.is_undefined() {
        return ty.zero();
    }
    let members = ty.is_vector().then(|| (0..ty.count()).map(|i| constant.constant_member(i).map(defined)).collect());
    members.flatten().map_or(constant, |members: Vec<Value>| Value::constant_vector(&members))
}

/// `mem2reg` would make an unset variable undefined.
fn start_scalar_variable(module: &Module, builder: &Builder, variable: Value, unset: &mut UnsetVariables) {
    let ty = variable.allocated_type();
    if !ty.is_array() && !ty.is_struct() {
        builder.store(unset.content(module, builder.after(variable), variable, ty), variable);
    }
}

/// The sanitizer checks the source's branches, and not those that LLVM leaves or the built-ins have.
fn mark_branch(module: &Module, builder: &Builder, branch: Value, runtime_calls: &mut Vec<RuntimeCall>) {
    let decisive = if branch.is_a(Opcode::LLVMSwitch) { Some(branch.operand(0)) } else { branch.condition() };
    if let Some(word) = decisive.map(|it| builder.resize(it, 64, false)) {
        call_runtime(module, builder, runtime_calls, RuntimeCall::Branch, builder.bool(true), &[word]);
    }
}

fn any(builder: &Builder, truth: Value) -> Value {
    match truth.ty().is_vector() {
        true => builder.intrinsic("llvm.vector.reduce.or", truth.ty().element(), &[truth]),
        false => truth,
    }
}

/// The new divisor depends on the old one alone, so that a uniform one stays uniform.
fn define_division(builder: &Builder, division: Value) {
    let (ty, dividend, divisor) = (division.ty(), division.operand(0), division.operand(1));
    let opcode = division.opcode().expect("an instruction");
    let is_signed = matches!(opcode, Opcode::LLVMSDiv | Opcode::LLVMSRem);
    let traps = match is_signed {
        true => builder.ule(builder.add(divisor, ty.int(1)), ty.int(1)),
        false => builder.eq(divisor, ty.zero()),
    };
    let mut result = builder.binary(opcode, dividend, builder.select(traps, ty.int(1), divisor));
    if opcode == Opcode::LLVMSDiv {
        result = builder.select(builder.eq(divisor, ty.int(-1)), builder.sub(ty.zero(), result), result);
    }
    division.replace_with(result);
}

fn wrap_operand(builder: &Builder, instruction: Value, index: usize, modulus: u64) {
    let operand = instruction.operand(index);
    instruction.set_operand(index, builder.urem(operand, operand.ty().int(modulus as i64)));
}

/// Narrow results are truncated from `int`, as on common GPUs and CPUs.
fn saturating_conversion(builder: &Builder, conversion: Value) -> Value {
    let (source, narrow_bits) = (widened(builder, conversion.operand(0)), conversion.ty().bits());
    let is_signed = conversion.is_a(Opcode::LLVMFPToSI) || narrow_bits < 32;
    let wide = conversion.ty().with_int_bits(narrow_bits.max(32));
    let float = |value: f64| source.ty().float(value);
    let limit = 2f64.powi(wide.bits() as i32 - i32::from(is_signed));
    let too_high = builder.compare_floats(FloatPredicate::LLVMRealOGE, source, float(limit));

    let result = if is_signed {
        let highest = builder.lshr(wide.int(-1), wide.int(1));
        let is_number = builder.compare_floats(FloatPredicate::LLVMRealORD, source, source);
        let number = builder.select(is_number, source, float(0.0));
        let above_lowest = builder.compare_floats(FloatPredicate::LLVMRealOGT, number, float(-limit));
        let raised = builder.select(above_lowest, number, float(-limit));
        builder.select(too_high, highest, builder.freeze(builder.cast(Opcode::LLVMFPToSI, raised, wide)))
    } else {
        let is_positive = builder.compare_floats(FloatPredicate::LLVMRealOGT, source, float(0.0));
        let raised = builder.select(is_positive, source, float(0.0));
        builder.select(too_high, wide.int(-1), builder.freeze(builder.cast(Opcode::LLVMFPToUI, raised, wide)))
    };
    builder.resize(result, narrow_bits, is_signed)
}

fn define_intrinsic(module: &Module, builder: &Builder, call: Value, runtime_calls: &mut Vec<RuntimeCall>) {
    use Intrinsic::*;
    let Some(intrinsic) = call.called_intrinsic() else { return };
    match intrinsic {
        Assume | LifetimeStart | LifetimeEnd | Prefetch | VarAnnotation | NoAliasScopeDecl => call.erase(),
        Expect | ExpectWithProbability => call.replace_with(call.operand(0)),
        // The second operand makes one input give poison.
        Abs | Ctlz | Cttz => call.set_operand(1, builder.bool(false)),
        Trap | DebugTrap | UbsanTrap => {
            call_runtime(module, builder, runtime_calls, RuntimeCall::Trap, builder.bool(true), &[]);
            call.erase();
        }
        _ => {}
    }
}
