//! From a program's bitcode to one variant's object code.

use super::cpu::Cpu;
use super::layout::Layout;
use super::llvm::{Context, Module, TargetMachine};
use super::variant::Variant;
use super::{KernelSignature, middle, vectorize};
use serde::{Deserialize, Serialize};

/// InstCombine is left out: it would narrow the masks again, and the code generator folds what matters.
const TIDY: &str = "globaldce,function(early-cse,simplifycfg,loop-mssa(licm),early-cse,adce)";

#[derive(Serialize, Deserialize)]
pub struct Compiled {
    pub object: Vec<u8>,
    pub layout: Layout,
}

/// Must run on a compiler thread. With the log at `trace`, shows the code after each stage.
pub fn compile(bitcode: &[u8], signature: &KernelSignature, variant: &Variant) -> Result<Compiled, String> {
    let cpu = Cpu::named(variant.cpu.as_deref())?;
    let machine = TargetMachine::new(&cpu.name, &cpu.features)?;
    let context = Context::new();
    let module = context.parse(bitcode)?;
    let stage = |name: &str, module: &Module| {
        log::trace!("{}, {name}:\n{module}", signature.name);
        module.verify().map_err(|error| format!("invalid code for {name}: {error}"))
    };

    let item = middle::lower(&module, &machine, signature, variant)?;
    stage("one work-item", &module)?;
    let (layout, choice) = vectorize::vectorize(&module, &machine, &cpu, item, variant)?;
    log::debug!("{} runs on {} lanes: {}", signature.name, choice.lanes, choice.reason);
    stage("all lanes", &module)?;
    module.run_passes(TIDY, &machine)?;
    if log::log_enabled!(log::Level::Trace) {
        log::trace!("{}, machine code:\n{}", signature.name, machine.assembly(&context.parse(&module.to_bitcode())?)?);
    }
    Ok(Compiled { object: machine.object_code(&module)?, layout })
}
