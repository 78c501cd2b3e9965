//! From a program's bitcode to one variant's object code. Everything here must run on a compiler thread.

use super::cpu::Cpu;
use super::layout::Layout;
use super::llvm::{Context, Module, TargetMachine};
use super::variant::Variant;
use super::{KernelSignature, middle, vectorize};
use serde::{Deserialize, Serialize};

/// InstCombine is left out: it would narrow the masks again, and the code generator folds what matters.
const TIDY: &str = "function(early-cse,simplifycfg,loop-mssa(licm),early-cse,adce)";

#[derive(Serialize, Deserialize)]
pub struct Compiled {
    pub object: Vec<u8>,
    pub layout: Layout,
}

/// A kernel that is ready for the code generator.
pub struct Lowered<'c> {
    machine: TargetMachine,
    module: Module<'c>,
    pub layout: Layout,
    /// Why it runs on so many lanes.
    pub reason: &'static str,
}

impl<'c> Lowered<'c> {
    /// With the log at `trace`, shows the code after each stage.
    pub fn new(
        context: &'c Context,
        bitcode: &[u8],
        signature: &KernelSignature,
        variant: &Variant,
        cpu: &Cpu,
    ) -> Result<Self, String> {
        // LLVM would put a `vzeroupper` behind the point where a thunk has restored its caller's vectors.
        let machine = TargetMachine::new(&cpu.name, &format!("{},-vzeroupper", cpu.features))?;
        let module = context.parse(bitcode)?;
        let stage = |name: &str| {
            log::trace!("{}, {name}:\n{module}", signature.name);
            module.verify().map_err(|error| format!("invalid code for {name}: {error}"))
        };

        let item = middle::lower(&module, &machine, signature, variant)?;
        stage("one work-item")?;
        let (layout, reason) = vectorize::vectorize(&module, &machine, cpu, item, variant)?;
        log::debug!("{} runs on {} lanes, as {reason}", signature.name, layout.lanes);
        stage("all lanes")?;
        module.run_passes(TIDY, &machine)?;
        Ok(Lowered { machine, module, layout, reason })
    }

    pub fn compile(self) -> Result<Compiled, String> {
        Ok(Compiled { object: self.machine.object_code(&self.module)?, layout: self.layout })
    }

    pub fn assembly(self) -> Result<String, String> {
        self.machine.assembly(&self.module)
    }
}
