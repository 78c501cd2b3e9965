//! Joins units into an executable, and reports now whatever could keep one of its kernels from launching.

use super::call_graph::{CallGraph, LOCAL_ADDRESS_SPACE};
use super::{Unit, error_at, limits, signatures};
use crate::compiler::llvm::{Context, Module, Value};
use crate::compiler::usage::Usage;
use crate::compiler::{Kernel, KernelSignature, builtins};
use std::sync::Arc;

/// Returns the kernels in source order, or else the log. Must run on a compiler thread.
pub fn link_executable(units: &[Arc<Unit>]) -> Result<Vec<Arc<Kernel>>, String> {
    let context = Context::new();
    let mut kernel_names = Vec::new();
    let mut program: Option<Module> = None;
    for unit in units {
        let module = unit.module(&context)?;
        let kernels =
            module.functions().into_iter().filter(|function| function.is_kernel() && !function.is_declaration());
        kernel_names.extend(kernels.map(Value::name));
        match &program {
            Some(program) => program.link(module).map_err(|message| format!("error: {message}\n"))?,
            None => program = Some(module),
        }
    }
    let Some(program) = program else { return Ok(Vec::new()) };
    check_variables(&program)?;
    hide_own_functions(&program);
    let bitcode: Arc<[u8]> = program.to_bitcode().into();

    builtins::link_builtins(&program).map_err(|message| format!("error: {message}\n"))?;
    let calls = CallGraph::measure(&program)?;
    let mut seen = std::collections::HashSet::new();
    let kernels = kernel_names.iter().filter(|&name| seen.insert(name)).filter_map(|name| program.function(name));
    let finish = |kernel| {
        let signature = describe(&program, kernel, &calls)?;
        let usage = calls.footprint(kernel).usage.max(Usage::of_memory(&signature));
        Ok(Arc::new(Kernel { signature, usage, bitcode: bitcode.clone() }))
    };
    kernels.map(finish).collect()
}

/// The program's own `exp` or `printf` serves the program, while the built-ins go on calling theirs.
fn hide_own_functions(program: &Module) {
    for function in program.functions().into_iter().filter(|function| !function.is_declaration()) {
        if !function.is_kernel() {
            function.make_internal();
        }
        if builtins::may_be_builtin(&function.name()) {
            function.set_name(&(function.name() + ".own"));
        }
    }
}

fn check_variables(program: &Module) -> Result<(), String> {
    let mut constant_bytes = 0u64;
    for variable in program.globals() {
        if variable.is_declaration() {
            variable.expand_constant_users();
            let place = variable.users().pop().unwrap_or(variable);
            return Err(error_at(place, &format!("the variable '{}' is used but never defined", variable.name())));
        }
        if variable.ty().address_space() != LOCAL_ADDRESS_SPACE {
            constant_bytes = constant_bytes.saturating_add(program.size_of(variable.value_type()));
        }
    }
    if constant_bytes > limits::CONSTANT_BYTES {
        let limit = limits::CONSTANT_BYTES;
        return Err(format!(
            "error: the program needs {constant_bytes} bytes of constant memory; the limit is {limit}\n"
        ));
    }
    Ok(())
}

fn describe(program: &Module, kernel: Value, calls: &CallGraph) -> Result<KernelSignature, String> {
    let footprint = calls.footprint(kernel);
    let sizes = footprint.local_variables.iter().map(|variable| program.size_of(variable.value_type()));
    let local_bytes = sizes.fold(0, u64::saturating_add);
    for (needed, limit, what) in [
        (footprint.instructions, limits::KERNEL_INSTRUCTIONS, "instructions once its calls are inlined"),
        (local_bytes, limits::LOCAL_BYTES, "bytes of local memory"),
        (footprint.private_bytes, limits::PRIVATE_BYTES, "bytes of private memory"),
    ] {
        if needed > limit {
            let message = format!("the kernel '{}' needs {needed} {what}; the limit is {limit}", kernel.name());
            return Err(error_at(kernel, &message));
        }
    }
    Ok(KernelSignature {
        name: kernel.name(),
        parameters: signatures::parameters(program, kernel).map_err(|message| error_at(kernel, &message))?,
        required_group_size: signatures::group_size(kernel, "reqd_work_group_size"),
        attributes: signatures::attributes(kernel),
        local_bytes,
        private_bytes: footprint.private_bytes,
    })
}
