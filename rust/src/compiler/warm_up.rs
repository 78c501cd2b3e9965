//! A first use of LLVM's back end, ahead of any kernel. It reads the code from the disk and builds the tables, which
//! would otherwise add about half to the time of a process's first kernel.

#![forbid(unsafe_code)]

use super::error::CompileError;
use super::llvm::{Builder, Context, LoadedObject, Module, Opcode};
use super::target::Target;
use crate::abi::symbol;

/// Those that take the most time for a small kernel.
const PASSES: &str = "function(sroa<modify-cfg>,instcombine<no-verify-fixpoint>,simplifycfg,early-cse,loop-mssa(licm))";

/// Must run on a [compiler thread](super::on_compiler_thread).
pub fn warm_up(target: &Target) -> Result<(), CompileError> {
    let context = Context::new();
    for optimises in [false, true] {
        let (machine, module) = (target.code_generator(optimises)?, context.empty_module());
        machine.adopt(&module);
        add_loop_over_vectors(&module, target);
        module.run_passes(PASSES, &machine)?;
        LoadedObject::load(&machine.object_code(&module)?.0, &[])?.address_of(symbol::ENTRY)?;
    }
    Ok(())
}

fn add_loop_over_vectors(module: &Module, target: &Target) {
    let (context, lanes) = (module.context(), target.native_lanes());
    let entry = module.add_function(symbol::ENTRY, context.void().function(&[context.pointer(), context.int(64)]));
    target.annotate_entry(entry, true);
    let (builder, vector) = (Builder::new(context), context.float().vector(lanes));
    builder.at_end(entry.append_block(""));
    builder.counted_loop(builder.i64(0), entry.parameters()[1], builder.i64(1), |index| {
        let place = builder.index(vector, entry.parameters()[0], index);
        let read = builder.load(vector, place);
        builder.store(builder.binary(Opcode::LLVMFMul, read, builder.pick(read, (0..lanes).rev())), place);
    });
    builder.ret(None);
}
