//! From Clang's output to the *item function*: what one work-item does, in a form fit to vectorize.
//!
//! The order matters. Nothing that exploits undefined behaviour runs before [`harden`] and [`mark`],
//! and after them LLVM sees memory accesses only as opaque calls, which it may move or merge but can't
//! prove wrong.
//!
//! The finished function has no pointers, vectors or switches. It holds scalar arithmetic and [`Op`]s,
//! and its loops are reducible, simplified and in closed SSA form.

mod atomics;
mod bulk;
mod cfg;
mod entry;
mod floats;
mod harden;
mod mark;
mod math;
mod notices;
mod objects;
mod ops;
mod pointers;
mod private;
mod running_totals;
mod scalarize;
mod unroll;

pub use cfg::Cfg;
pub use ops::{Access, Id, Op};
pub use unroll::constant_iterations;

use super::KernelSignature;
use super::builtins::link_builtins;
use super::cpu::Cpu;
use super::layout::{Notice, Object};
use super::llvm::{Module, TargetMachine, Value};
use super::variant::Variant;

pub struct ItemFunction {
    pub function: Value,
    pub objects: Vec<Object>,
    /// The globals behind the objects of constant storage, in their order.
    pub constants: Vec<Value>,
    pub notices: Vec<Notice>,
}

/// Keeps a program's own names from meeting ours, or those that the code generator calls.
const USER_PREFIX: &str = "user.";

/// The most that the JIT can align a constant to.
const LOADER_ALIGNMENT: u32 = 4096;

const SIMPLIFY: &str = "early-cse,instcombine<no-verify-fixpoint>,simplifycfg";
const UNROLL: &str = "loop-mssa(loop-rotate,licm),loop(loop-unroll-full)";

/// Gives loops the form that the vectorizer needs.
pub fn structure(module: &Module, machine: &TargetMachine, function: Value) -> Result<(), String> {
    // `fix-irreducible` gives wrong phis to a block that branches to itself, so such edges get a block first.
    let untangle = if Cfg::new(function).is_reducible() { "" } else { "break-crit-edges,fix-irreducible," };
    module.run_passes(&format!("function(lower-switch,{untangle}loop-simplify,lcssa)"), machine)
}

pub fn lower(
    module: &Module,
    machine: &TargetMachine,
    cpu: &Cpu,
    signature: &KernelSignature,
    variant: &Variant,
) -> Result<ItemFunction, String> {
    let run = |passes: &str| module.run_passes(&format!("function({passes})"), machine);

    let (function, notices) = inline_all_but_math(module, machine, cpu, signature, variant)?;
    let element_sizes = objects::element_sizes(module, function);
    entry::resolve_image_properties(module, function, signature, variant);
    private::forward_constant_copies(module, function, signature);
    bulk::expand_copies(module, function);

    let promote = || {
        while private::settle(module, function, signature) {
            run("sroa<modify-cfg>,instsimplify")?;
        }
        entry::resolve_pins(module, function, variant);
        Ok::<(), String>(())
    };
    promote()?;
    entry::release_read_only_parameters(function);
    if math::share_and_inline(module, machine, function)? {
        promote()?;
    }
    run(&format!("instsimplify,simplifycfg,{SIMPLIFY},{UNROLL},instsimplify"))?;
    let mut budget = unroll::BUDGET_INSTRUCTIONS;
    while unroll::mark_array_walks(module, function, &mut budget) {
        run("loop-unroll<O1;no-partial;no-peeling;no-runtime>,instsimplify,simplifycfg")?;
    }
    promote()?;
    bulk::expand_fills(module, function);
    mark::share_lines_of_repeated_loads(function);
    run("early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),adce,simplifycfg")?;

    mark::mark_accesses(module, function);
    bulk::expand_copies(module, function);
    bulk::expand_fills(module, function);
    scalarize::scalarize(module, function)?;
    let table = objects::Table::new(module, function, signature, element_sizes);
    pointers::replace_with_objects(module, function, &table)?;
    run("early-cse,adce")?;

    structure(module, machine, function)?;
    if running_totals::keep_in_registers(module, function, variant.distinct_buffers) {
        structure(module, machine, function)?;
    }

    let (objects, constants) = table.finish();
    Ok(ItemFunction { function, objects, constants, notices })
}

/// Leaves one hardened function and the long math that it calls. Their operations carry their source lines.
fn inline_all_but_math(
    module: &Module,
    machine: &TargetMachine,
    cpu: &Cpu,
    signature: &KernelSignature,
    variant: &Variant,
) -> Result<(Value, Vec<Notice>), String> {
    let kernel = module.function(&signature.name).ok_or("the program lacks the kernel")?;
    let definitions = || module.functions().into_iter().chain(module.globals()).filter(|it| !it.is_declaration());

    definitions().filter(|&it| it != kernel).for_each(Value::make_internal);
    module.run_passes("globaldce", machine)?;
    let own_functions = module.functions().into_iter().filter(|it| !it.is_declaration()).collect::<Vec<_>>();
    for definition in definitions() {
        definition.set_name(&format!("{USER_PREFIX}{}", definition.name()));
    }
    module.globals().into_iter().for_each(|variable| variable.place_plainly(LOADER_ALIGNMENT));
    link_builtins(module)?;
    machine.adopt(module);

    let function = entry::define_item_function(module, kernel, signature, variant);
    let mut notices = Vec::new();
    let callees: Vec<Value> = definitions().filter(|it| it.is_function() && *it != function).collect();
    for &callee in &callees {
        atomics::expand_atomics(module, callee);
        floats::settle_rounding(module, callee, cpu.has("fma"));
        harden::harden(module, callee, own_functions.contains(&callee), variant.safety, &mut notices);
        match !own_functions.contains(&callee) && math::is_long_math(callee) {
            true => math::declare_pure(callee),
            false => callee.add_attribute("alwaysinline"),
        }
    }
    notices::replace_library_calls(module, &mut notices);
    module.run_passes("function(mem2reg)", machine)?;
    for &callee in &callees {
        mark::mark_accesses(module, callee);
    }
    entry::define_work_item_functions(module, variant);

    definitions().filter(|&it| it != function).for_each(Value::make_internal);
    module.run_passes("always-inline,globaldce", machine)?;
    definitions().filter(|it| it.is_function()).for_each(|left| mark::record_lines(module, left));
    module.strip_debug_info();
    Ok((function, notices))
}
