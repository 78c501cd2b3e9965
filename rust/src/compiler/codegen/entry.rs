//! The function that `exec` calls, and the [`Layout`] that tells it how.

use super::branches::Branches;
use super::frames::split_coroutine;
use super::item_loops::ItemLoops;
use super::launch_data::LaunchData;
use super::private_memory::PrivateMemory;
use super::runtime::Runtime;
use super::spill_area::SpillArea;
use crate::abi::{Layout, OBJECT_ALIGNMENT, Space, Worker, symbol};
use crate::compiler::ir::Function;
use crate::compiler::llvm::{self, Builder, Module, TargetMachine, Value};
use crate::compiler::plan::Plan;
use crate::compiler::target::Target;
use itertools::Itertools;
use std::mem::offset_of;

/// Adds the entry to a module, and drops what that doesn't use. `constants` are the module's globals for the objects of
/// constant storage.
pub fn generate(
    module: &Module,
    machine: &TargetMachine,
    target: &Target,
    function: &Function,
    constants: &[Value],
    plan: &Plan,
) -> Result<Layout, llvm::Error> {
    let (context, entry) = (module.context(), declare_entry(module, target, plan));
    let (builder, preamble) = (&Builder::new(context), &Builder::new(context));
    let [first, start, exit] = ["entry", "start", "exit"].map(|name| entry.append_block(name));
    builder.at_end(first).fall_to(start);
    preamble.before(first.terminator());

    let launch = LaunchData { builder, preamble, worker: entry.parameters()[0] };
    let spill = SpillArea::new(builder, launch.pointer_member(offset_of!(Worker, spill)), plan.lanes());
    let on_stop = plan.polls_stop_flag.then_some(exit);
    let runtime = Runtime { builder, module, target, launch, spill, on_stop, sites: Default::default() };
    let private = PrivateMemory::new(preamble, plan);
    let split = ItemLoops { function, plan, runtime: &runtime, private: &private }.emit();
    builder.fall_to(exit);
    target.leave_vector_code(builder);
    builder.ret(None);

    let addresses: Vec<Value> = constants.iter().map(|&it| builder.cast_pointer(it, context.pointer())).collect();
    module.add_constant(symbol::CONSTANTS, context.pointer().constant_array(&addresses));
    entry.promote_variables();
    // What is dead by now needs no room in a frame.
    module.run_passes("globaldce,function(dce)", machine)?;

    let mut frame_bytes = private.bytes();
    if let Some(split) = &split {
        frame_bytes = split_coroutine(module, split, frame_bytes);
        module.function(symbol::ENTRY).expect("the entry").promote_variables();
    }
    let global_accesses = || function.accesses().filter(|(_, it)| it.space == Space::Global);
    let writes = global_accesses().filter(|(_, it)| it.kind.writes());
    Ok(Layout {
        lanes: plan.lanes(),
        unit_rows: plan.unit_rows,
        reductions: plan.reductions.clone(),
        geometry: plan.geometry,
        objects: plan.objects.clone(),
        runtime_calls: function.runtime_calls.clone(),
        ownerships: function.ownerships.clone(),
        sites: runtime.sites.take(),
        frame_bytes: frame_bytes.next_multiple_of(OBJECT_ALIGNMENT),
        has_barriers: split.is_some(),
        spill_bytes: runtime.spill.bytes(),
        written_objects: writes.flat_map(|(_, it)| it.possible_objects.iter().copied()).unique().collect(),
        uses_global_atomics_results: global_accesses().any(|(value, _)| function.acquires(value)),
    })
}

fn declare_entry(module: &Module, target: &Target, plan: &Plan) -> Value {
    let context = module.context();
    let entry = module.add_function(symbol::ENTRY, context.void().function(&[context.pointer()]));
    entry.add_attribute("nounwind");
    // A large stack frame must not step over the thread's guard page.
    entry.add_text_attribute("probe-stack", "inline-asm");
    target.annotate_entry(entry, plan.lanes() > 1 || !plan.general.lanes.packs.by_leader.is_empty());
    entry
}
