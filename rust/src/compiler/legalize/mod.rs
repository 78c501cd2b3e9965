//! From Clang's output to the *item function*: what one work-item does, in a form fit to vectorize.
//!
//! The order matters. No pass that exploits undefined behaviour runs before [`undefined_behaviour`] has removed it and
//! [`outline`] has hidden the memory accesses. From then on LLVM sees an access only as an opaque call, which it may
//! move or merge but can't prove wrong.
//!
//! | Step | Module |
//! | --- | --- |
//! | Wrap the kernel in the item function, and link the built-ins | [`entry`] |
//! | Fix each result that LLVM could choose, in every function | [`atomics`], [`floats`], [`undefined_behaviour`], [`unset`] |
//! | Turn accesses, barriers and `printf` into [`Op`]s, and inline | [`outline`], [`groups`], [`runtime_calls`], [`math`] |
//! | Optimise with LLVM, moving variables into registers where that is provably safe | [`bulk`], [`promote`], [`unroll`] |
//! | Split vectors and structs into scalars | [`scalarize`] |
//! | Split pointers into an object and an offset | [`objects`], [`pointers`], [`names`] |
//! | Give each generic access its address space | [`generic`], [`sharing`] |
//!
//! The finished function has no pointers, vectors or switches. It holds scalar arithmetic, fences and [`Op`]s, and its
//! loops are reducible, simplified and in loop-closed SSA form.

#![forbid(unsafe_code)]

mod access;
mod annotation;
mod atomics;
mod bulk;
mod cfg;
mod entry;
mod error;
mod floats;
mod generic;
mod groups;
mod math;
mod names;
mod objects;
mod ops;
mod outline;
mod pointers;
mod promote;
mod runtime_calls;
mod scalarize;
mod sharing;
#[cfg(test)]
mod tests;
mod undefined_behaviour;
mod unroll;
mod unset;

pub use access::*;
pub use annotation::{Location, Purpose};
pub use cfg::Cfg;
pub use error::LegalizeError;
pub use ops::{Combination, CrossLane, Id, Op};

use super::KernelSignature;
use super::builtins::link_builtins;
use super::front::MAIN_FILE;
use super::llvm::{self, Module, Opcode, TargetMachine, Tracked, Value};
use super::spec::{Spec, SpecializationConstant};
use super::tuning::LegalizeTuning;
use crate::abi::{Object, RuntimeCall, Safety};
use annotation::Files;
use names::USER_PREFIX;
use rustc_hash::FxHashSet;
use unset::UnsetVariables;

/// Its values go stale at the next pass run, unless that goes through [`ItemFunction::across_passes`].
pub struct ItemFunction {
    pub function: Value,
    pub objects: Vec<Object>,
    /// The globals behind the objects of constant storage, in their order.
    pub constants: Vec<Value>,
    pub runtime_calls: Vec<RuntimeCall>,
    /// The names that a [`Location`] indexes. The main source comes first.
    pub files: Vec<String>,
    /// The names that an [`Op::Unset`] indexes.
    pub variables: Vec<String>,
}

impl ItemFunction {
    /// Runs `passes`, which must keep the function and its constants, and then renews their handles.
    pub fn across_passes<T>(&mut self, passes: impl FnOnce() -> T) -> T {
        let function = self.function.track();
        let constants: Vec<Tracked<Value>> = self.constants.iter().map(|constant| constant.track()).collect();
        let result = passes();
        self.function = function.get();
        self.constants = constants.iter().map(Tracked::get).collect();
        result
    }
}

/// The most that the JIT can align a constant to.
const LOADER_ALIGNMENT: u32 = 4096;

/// Makes the item function's loops reducible, simplified and closed.
pub fn canonicalize_loops(module: &Module, machine: &TargetMachine) -> Result<(), llvm::Error> {
    // `fix-irreducible` gives wrong phis to a block that branches to itself, so such edges get a block first.
    let is_reducible = Cfg::new(item_function(module)).is_reducible();
    let untangle = if is_reducible { "" } else { "break-crit-edges,fix-irreducible," };
    module.run_passes(&format!("function(lower-switch,{untangle}loop-simplify,lcssa)"), machine)
}

/// Turns the kernel that `signature` names into the item function, and drops the rest of the program.
///
/// With `fuses`, a multiply-add that the source allows to be contracted is rounded once, and else twice.
pub fn legalize(
    module: &Module,
    machine: &TargetMachine,
    signature: &KernelSignature,
    spec: &Spec,
    specialization: &[SpecializationConstant],
    fuses: bool,
    tuning: &LegalizeTuning,
) -> Result<ItemFunction, LegalizeError> {
    let run = |passes: &str| module.run_passes(&format!("function({passes})"), machine);
    let function = || item_function(module);

    let mut unset = UnsetVariables::new(spec.safety);
    let runtime_calls = inline_all_but_math(module, machine, signature, spec, fuses, tuning, &mut unset)?;
    let files = replace_debug_info(module);
    let element_sizes = objects::element_sizes(module, function(), signature);
    entry::bind_program_variables(module, signature);
    entry::resolve_image_properties(module, function(), signature, spec);
    promote::forward_constant_copies(module, function(), signature);
    bulk::expand_copies(module, function(), tuning);

    let mut promote = || {
        while promote::restore_safe_accesses(module, function(), signature, tuning, &mut unset) {
            run("sroa<modify-cfg>,instsimplify")?;
        }
        entry::specialize_arguments(module, function(), specialization);
        Ok::<(), llvm::Error>(())
    };
    promote()?;
    entry::release_read_only_parameters(function());
    if math::share_and_inline(module, machine, &function().track(), hoisting(function(), tuning))? {
        promote()?;
    }
    let (combine, hoist) = (combining(function(), tuning), hoisting(function(), tuning));
    let unroll = if tuning.unrolls_short_loops { ",loop(loop-unroll-full),instsimplify" } else { "" };
    run(&format!("instsimplify,simplifycfg,early-cse,{combine},simplifycfg,{hoist}{unroll}"))?;
    let mut budget = tuning.unroll_budget_instructions;
    while unroll::mark_array_walks(module, tuning, function(), &mut budget) {
        run("loop-unroll<O1;no-partial;no-peeling;no-runtime>,instsimplify,simplifycfg")?;
    }
    promote()?;
    bulk::expand_fills(module, function(), tuning);
    // A load may race where an earlier one from its place does not, so the sanitizer must name its own line.
    if spec.safety != Safety::Sanitize {
        outline::share_locations_of_repeated_loads(function());
    }
    run(&format!("early-cse<memssa>,{combine},simplifycfg,loop-mssa(licm),adce,simplifycfg"))?;

    // The passes have left, or made, a few accesses of their own.
    outline::outline_accesses(module, function(), signature.has_generic_pointers);
    bulk::expand_copies(module, function(), tuning);
    bulk::expand_fills(module, function(), tuning);
    scalarize::scalarize(module, function())?;
    let table = objects::Table::new(module, function(), signature, element_sizes);
    pointers::replace_with_objects(module, function(), &table, tuning)?;
    generic::resolve_spaces(module, function(), &table, signature.has_generic_pointers);
    let (objects, constants) = table.finish();

    let mut item =
        ItemFunction { function: function(), objects, constants, runtime_calls, files, variables: unset.names };
    item.across_passes(|| {
        run("early-cse,adce")?;
        canonicalize_loops(module, machine)
    })?;
    Ok(item)
}

/// The passes that move code out of the loops of `function`.
fn hoisting(function: Value, tuning: &LegalizeTuning) -> &'static str {
    if most_phis(function) <= tuning.max_rotated_phis { "loop-mssa(loop-rotate,licm)" } else { "loop-mssa(licm)" }
}

/// The pass that simplifies the instructions of `function`.
fn combining(function: Value, tuning: &LegalizeTuning) -> &'static str {
    if most_phis(function) <= tuning.max_combined_phis { "instcombine<no-verify-fixpoint>" } else { "instsimplify" }
}

/// In one block.
fn most_phis(function: Value) -> usize {
    function.blocks().into_iter().map(|block| block.phis().len()).fold(0, usize::max)
}

/// A pass run makes handles stale, so the function is looked up for each step.
fn item_function(module: &Module) -> Value {
    module.function(entry::ITEM_FUNCTION).expect("the item function")
}

fn definitions(module: &Module) -> impl Iterator<Item = Value> {
    module.functions().into_iter().chain(module.globals()).filter(|it| !it.is_declaration())
}

/// Leaves the item function and the long math that it calls, free of undefined behaviour and with outlined accesses.
fn inline_all_but_math(
    module: &Module,
    machine: &TargetMachine,
    signature: &KernelSignature,
    spec: &Spec,
    fuses: bool,
    tuning: &LegalizeTuning,
    unset: &mut UnsetVariables,
) -> Result<Vec<RuntimeCall>, LegalizeError> {
    let name = &signature.name;
    let kernel = module.function(name).ok_or_else(|| LegalizeError::MissingKernel { name: name.clone() })?;
    definitions(module).filter(|&it| it != kernel).for_each(Value::make_internal);
    let kernel = kernel.track();
    module.run_passes("globaldce", machine)?;

    let own: Vec<Tracked<Value>> = definitions(module).map(Value::track).collect();
    for definition in definitions(module) {
        definition.set_name(&format!("{USER_PREFIX}{}", definition.name()));
    }
    module.globals().into_iter().for_each(|variable| variable.place_plainly(LOADER_ALIGNMENT));
    link_builtins(module)?;
    machine.adopt(module);
    let own: FxHashSet<Value> = own.iter().map(Tracked::get).collect();

    entry::define_item_function(module, kernel.get(), signature, spec);
    let all_but_item = || {
        let function = item_function(module);
        definitions(module).filter(move |&it| it != function)
    };
    let callees = || all_but_item().filter(|it| it.is_function());
    let mut runtime_calls = Vec::new();
    for callee in callees() {
        let is_own = own.contains(&callee);
        atomics::expand_atomics(module, callee, signature.has_generic_pointers);
        floats::fix_rounding(module, callee, fuses);
        undefined_behaviour::remove(module, callee, is_own, spec.safety, &mut runtime_calls, unset);
        match !is_own && math::is_long_math(callee, tuning) {
            true => math::declare_pure(callee),
            false => callee.add_attribute("alwaysinline"),
        }
    }
    runtime_calls::replace_library_calls(module, &mut runtime_calls);
    groups::replace_group_calls(module, spec);
    generic::replace_checked_casts(module);
    let has_many_variables = |function: &Value| {
        let variables = function.entry_block().instructions().into_iter().filter(|it| it.is_a(Opcode::LLVMAlloca));
        variables.count() > tuning.max_variables_for_mem2reg
    };
    let long: Vec<Tracked<Value>> = callees().filter(has_many_variables).map(Value::track).collect();
    long.iter().for_each(|function| function.get().promote_variables());
    module.run_passes("function(mem2reg)", machine)?;
    callees().for_each(|callee| outline::outline_accesses(module, callee, signature.has_generic_pointers));
    entry::define_work_item_functions(module, signature, spec);

    all_but_item().for_each(Value::make_internal);
    module.run_passes("always-inline,globaldce", machine)?;
    Ok(runtime_calls)
}

/// Keeps the operations' locations as annotations, and returns the files' names. Debug information slows every pass.
fn replace_debug_info(module: &Module) -> Vec<String> {
    let mut files = Files::new(MAIN_FILE);
    for function in definitions(module).filter(|it| it.is_function()) {
        outline::record_locations(module, function, &mut files);
    }
    module.strip_debug_info();
    files.into_names()
}
