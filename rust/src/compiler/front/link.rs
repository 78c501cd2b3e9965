//! Joins units into an executable, and reports now whatever could keep one of its kernels from launching.

#![forbid(unsafe_code)]

use super::call_graph::CallGraph;
use super::error::{FrontError, Refusal};
use super::variables::{take_variables, variable_index};
use super::{Unit, dialect, limits, signatures};
use crate::abi::ProgramVariable;
use crate::compiler::kernel::Bitcode;
use crate::compiler::llvm::{Context, Module, Value, address_space};
use crate::compiler::usage::Usage;
use crate::compiler::{Kernel, KernelSignature, builtins};
use itertools::Itertools;
use std::sync::Arc;

#[derive(Default)]
pub struct Executable {
    /// In source order.
    pub kernels: Vec<Arc<Kernel>>,
    pub variables: Vec<ProgramVariable>,
}

/// Must run on a compiler thread.
pub fn link_executable(units: &[Arc<Unit>]) -> Result<Executable, FrontError> {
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
    let Some(program) = program else { return Ok(Executable::default()) };
    check_variables(&program)?;
    let variables = take_variables(&program)?;
    hide_own_functions(&program);
    let bitcode = Bitcode::new(program.to_bitcode());

    builtins::link_builtins(&program)?;
    let calls = CallGraph::measure(&program)?;
    let mut seen = std::collections::HashSet::new();
    let kernels = kernel_names.iter().filter(|&name| seen.insert(name)).filter_map(|name| program.function(name));
    let finish = |kernel| {
        let signature = describe(&program, kernel, &calls, &variables)?;
        let usage = calls.footprint(kernel).usage.max(Usage::of_memory(&signature));
        Ok(Arc::new(Kernel { signature, usage, may_loop: calls.footprint(kernel).may_loop, bitcode: bitcode.clone() }))
    };
    Ok(Executable { kernels: kernels.map(finish).collect::<Result<_, FrontError>>()?, variables })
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

fn describe(
    program: &Module,
    kernel: Value,
    calls: &CallGraph,
    all_variables: &[ProgramVariable],
) -> Result<KernelSignature, FrontError> {
    let footprint = calls.footprint(kernel);
    let locals = footprint.variables.iter().filter(|variable| variable.ty().address_space() == address_space::LOCAL);
    let sizes = locals.map(|variable| program.size_of(variable.value_type()));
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
    // Another kernel may have left the address of any variable in memory.
    let variables: Vec<usize> = match footprint.follows_pointers {
        true => (0..all_variables.len()).collect(),
        false => footprint.variables.iter().copied().filter_map(variable_index).sorted().collect(),
    };
    let mut parameters = signatures::parameters(program, kernel).map_err(|refusal| refusal.at(kernel))?;
    parameters.extend(variables.iter().map(|&index| signatures::parameter_for(&all_variables[index])));
    Ok(KernelSignature {
        name: kernel.name(),
        parameters,
        variables,
        required_group_size: signatures::group_size(kernel, "reqd_work_group_size"),
        attributes: signatures::attributes(kernel),
        local_bytes,
        private_bytes: footprint.private_bytes,
        has_generic_pointers: footprint.has_generic_pointers,
        follows_pointers: footprint.follows_pointers,
        allows_partial_groups: dialect::allows_partial_groups(kernel),
    })
}
