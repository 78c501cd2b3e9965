//! Joins units into an executable, and reports now whatever could keep one of its kernels from launching.

#![forbid(unsafe_code)]

use super::call_graph::CallGraph;
use super::error::{FrontError, Refusal};
use super::{Unit, limits, signatures};
use crate::compiler::kernel::Bitcode;
use crate::compiler::llvm::{Context, Module, Value, address_space};
use crate::compiler::usage::Usage;
use crate::compiler::{Kernel, KernelSignature, builtins};
use std::sync::Arc;

/// Returns the kernels in source order. Must run on a compiler thread.
pub fn link_executable(units: &[Arc<Unit>]) -> Result<Vec<Arc<Kernel>>, FrontError> {
    let context = Context::new();
    let mut kernel_names = Vec::new();
    let mut program: Option<Module> = None;
    for unit in units {
        let module = unit.module(&context)?;
        let kernels =
            module.functions().into_iter().filter(|function| function.is_kernel() && !function.is_declaration());
        kernel_names.extend(kernels.map(Value::name));
        match &program {
            Some(program) => program.link(module)?,
            None => program = Some(module),
        }
    }
    let Some(program) = program else { return Ok(Vec::new()) };
    check_variables(&program)?;
    hide_own_functions(&program);
    let bitcode = Bitcode::new(program.to_bitcode());

    builtins::link_builtins(&program)?;
    let calls = CallGraph::measure(&program)?;
    let mut seen = std::collections::HashSet::new();
    let kernels = kernel_names.iter().filter(|&name| seen.insert(name)).filter_map(|name| program.function(name));
    let finish = |kernel| {
        let signature = describe(&program, kernel, &calls)?;
        let usage = calls.footprint(kernel).usage.max(Usage::of_memory(&signature));
        Ok(Arc::new(Kernel { signature, usage, may_loop: calls.footprint(kernel).may_loop, bitcode: bitcode.clone() }))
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

fn check_variables(program: &Module) -> Result<(), FrontError> {
    let mut constant_bytes = 0u64;
    for variable in program.globals() {
        if variable.is_declaration() {
            let tracked = variable.track();
            variable.expand_constant_users();
            let variable = tracked.get();
            let place = variable.users().pop().unwrap_or(variable);
            return Err(Refusal::UndefinedVariable(variable.name()).at(place));
        }
        if variable.ty().address_space() != address_space::LOCAL {
            constant_bytes = constant_bytes.saturating_add(program.size_of(variable.value_type()));
        }
    }
    if constant_bytes > limits::CONSTANT_BYTES {
        return Err(Refusal::TooMuchConstantMemory { needed: constant_bytes, limit: limits::CONSTANT_BYTES }.into());
    }
    Ok(())
}

fn describe(program: &Module, kernel: Value, calls: &CallGraph) -> Result<KernelSignature, FrontError> {
    let footprint = calls.footprint(kernel);
    let sizes = footprint.local_variables.iter().map(|variable| program.size_of(variable.value_type()));
    let local_bytes = sizes.fold(0, u64::saturating_add);
    for (needed, limit, what) in [
        (footprint.instructions, limits::KERNEL_INSTRUCTIONS, "instructions once its calls are inlined"),
        (local_bytes, limits::LOCAL_BYTES, "bytes of local memory"),
        (footprint.private_bytes, limits::PRIVATE_BYTES, "bytes of private memory"),
    ] {
        if needed > limit {
            return Err(Refusal::KernelTooLarge { kernel: kernel.name(), needed, what, limit }.at(kernel));
        }
    }
    Ok(KernelSignature {
        name: kernel.name(),
        parameters: signatures::parameters(program, kernel).map_err(|refusal| refusal.at(kernel))?,
        required_group_size: signatures::group_size(kernel, "reqd_work_group_size"),
        attributes: signatures::attributes(kernel),
        local_bytes,
        private_bytes: footprint.private_bytes,
    })
}
