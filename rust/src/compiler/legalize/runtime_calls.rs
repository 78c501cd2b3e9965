//! The calls that reach the runtime: `printf`, and the image functions' reports.

use super::annotation::Annotation;
use super::ops::Op;
use crate::abi::{PrintOperand, RuntimeCall};
use crate::compiler::llvm::{Builder, Module, Opcode, Value};

/// Makes the runtime `call` with `values`, which are 64-bit integers or pointers, where `condition` holds.
pub fn call_runtime(
    module: &Module,
    builder: &Builder,
    runtime_calls: &mut Vec<RuntimeCall>,
    call: RuntimeCall,
    condition: Value,
    values: &[Value],
) -> Value {
    let index = runtime_calls.iter().position(|known| *known == call).unwrap_or_else(|| {
        runtime_calls.push(call);
        runtime_calls.len() - 1
    });
    let head = [Annotation::default().to_operand(builder), builder.i32(index as i64), condition];
    Op::RuntimeCall.build(module, builder, module.context().int(32), &[&head, values].concat())
}

pub fn replace_library_calls(module: &Module, runtime_calls: &mut Vec<RuntimeCall>) {
    let builder = Builder::new(module.context());
    for call in module.calls_of("__translate_sampler_initializer") {
        call.replace_with(builder.before(call).cast(Opcode::LLVMIntToPtr, call.operand(0), call.ty()));
    }
    for call in module.calls_of("__joclrs_pixel_out_of_bounds") {
        builder.before(call);
        let values: Vec<Value> = call.operands().into_iter().map(|value| as_word(module, &builder, value)).collect();
        call_runtime(module, &builder, runtime_calls, RuntimeCall::StrayPixel, builder.bool(true), &values);
        call.erase();
    }
    for call in module.calls_of("printf") {
        builder.before(call);
        let (mut layout, mut values) = (Vec::new(), Vec::new());
        for operand in call.operands() {
            let ty = operand.ty();
            let (bits, components) = (ty.bits().min(64), ty.count() as usize);
            layout.push(match ty.element() {
                element if element.is_pointer() => PrintOperand::Pointer,
                element if element.is_float() => PrintOperand::Float { bits, components },
                _ => PrintOperand::Int { bits, components },
            });
            let component = |index| if ty.is_vector() { builder.member(operand, index) } else { operand };
            values.extend((0..ty.count()).map(|index| as_word(module, &builder, component(index))));
        }
        call.replace_with(call_runtime(
            module,
            &builder,
            runtime_calls,
            RuntimeCall::Print(layout),
            builder.bool(true),
            &values,
        ));
    }
}

fn as_word(module: &Module, builder: &Builder, value: Value) -> Value {
    let (ty, word) = (value.ty(), module.context().int(64));
    if ty.is_pointer() {
        builder.cast(Opcode::LLVMPtrToInt, value, word)
    } else if ty.is_float() {
        builder.bitcast(builder.cast(Opcode::LLVMFPExt, value, module.context().double()), word)
    } else if ty.is_int() {
        builder.resize(value, 64, false)
    } else {
        word.zero()
    }
}
