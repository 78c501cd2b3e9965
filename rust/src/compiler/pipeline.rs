//! From a program's bitcode to one variant's object code. Everything here must run on a compiler thread.

use super::cpu::Cpu;
use super::layout::{Check, Geometry, Layout, symbol};
use super::llvm::{Context, Module, TargetMachine};
use super::variant::Variant;
use super::{KernelSignature, middle, vectorize};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// InstCombine is left out: it would narrow the masks again, and the code generator folds what matters.
const TIDY: &str = "function(early-cse,simplifycfg,loop-mssa(licm),early-cse,adce)";
/// The short loops of a group's tile are cheap to unroll once their checks are gone.
const UNROLL_TILES: &str = "function(loop-unroll<O3;no-partial;no-runtime;no-peeling>,early-cse,simplifycfg)";
/// On one lane, a loop that has lost all its checks can run its iterations in vectors.
const VECTORIZE_LOOPS: &str = "function(loop-vectorize,early-cse,simplifycfg,adce)";
/// On one lane, the components of a kernel's own vectors can be put together again.
const VECTORIZE_COMPONENTS: &str = "function(instsimplify,slp-vectorizer,early-cse,adce)";

/// Hoisting and register allocation take time for each value and each block that it lives across. So beyond these many
/// blocks, first the one and then the other give way to something that takes linear time.
const MOST_BLOCKS_FOR_HOISTING: usize = 1500;
const MOST_BLOCKS_FOR_OPTIMISING: usize = 4000;

#[derive(Serialize, Deserialize)]
pub struct Compiled {
    pub object: Vec<u8>,
    /// The machine stack that the code uses.
    pub stack_bytes: u64,
    pub layout: Layout,
    /// What making it took, from the bitcode on.
    pub compile_time: Duration,
}

/// A kernel that is ready for the code generator.
pub struct Lowered<'c> {
    machine: TargetMachine,
    module: Module<'c>,
    started: Instant,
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
        let started = Instant::now();
        // LLVM would put a `vzeroupper` behind the point where a thunk has restored its caller's vectors.
        let features = format!("{},-vzeroupper", cpu.features);
        let mut machine = TargetMachine::new(&cpu.name, &features, true)?;
        let module = context.parse(bitcode)?;
        let stage = |name: &str| {
            log::trace!("{}, {name}:\n{module}", signature.name);
            module.verify().map_err(|error| format!("invalid code for {name}: {error}"))
        };

        let item = middle::lower(&module, &machine, cpu, signature, variant)?;
        stage("one work-item")?;
        let (layout, reason) = vectorize::vectorize(&module, &machine, cpu, item, variant)?;
        log::debug!("{} runs on {} lanes, as {reason}", signature.name, layout.lanes);
        stage("all lanes")?;
        let blocks = module.function(symbol::ENTRY).map_or(0, |entry| entry.blocks().len());

        module.run_passes(
            if blocks <= MOST_BLOCKS_FOR_HOISTING { TIDY } else { "function(simplifycfg,adce)" },
            &machine,
        )?;
        if matches!(layout.geometry, Geometry::Groups { .. }) && blocks <= MOST_BLOCKS_FOR_HOISTING {
            module.run_passes(UNROLL_TILES, &machine)?;
        }
        if layout.lanes == 1 && layout.sites.iter().any(|site| site.check == Check::BeforeLoop) {
            module.run_passes(VECTORIZE_LOOPS, &machine)?;
        }
        if layout.lanes == 1
            && blocks <= MOST_BLOCKS_FOR_HOISTING
            && layout.sites.iter().any(|site| site.components >= 8)
        {
            module.run_passes(VECTORIZE_COMPONENTS, &machine)?;
        }
        if blocks > MOST_BLOCKS_FOR_OPTIMISING {
            machine = TargetMachine::new(&cpu.name, &features, false)?;
        }
        Ok(Lowered { machine, module, started, layout, reason })
    }

    pub fn compile(self) -> Result<Compiled, String> {
        let (object, stack_bytes) = self.machine.object_code(&self.module)?;
        Ok(Compiled { object, stack_bytes, layout: self.layout, compile_time: self.started.elapsed() })
    }

    pub fn assembly(self) -> Result<String, String> {
        self.machine.assembly(&self.module)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::thread::on_compiler_thread;
    use crate::compiler::usage::Usage;
    use crate::compiler::{Argument, LaunchOptions, NdRange, Program};

    fn with_lowered<T: Send>(cpu: &str, then: impl FnOnce(Lowered) -> Result<T, String> + Send) -> T {
        let source = b"kernel void k(global float* data, int n) {
            int i = get_global_id(0);
            while (i < n && data[i] < 100) data[i] *= 2;
        }";
        let program = Program::build(source, b"").unwrap().program;
        let kernel = &program.kernels()[0];
        let range = NdRange { dimensions: 1, offset: [0; 3], global: [4096, 1, 1], local: None };
        let variant =
            Variant::new(Usage::IgnoresGroups, &range, [1; 3], &[Argument::Value(&[]); 2], &LaunchOptions::default());
        let lower = || {
            then(Lowered::new(&Context::new(), kernel.bitcode(), kernel.signature(), &variant, &Cpu::unchecked(cpu)?)?)
        };
        on_compiler_thread(lower).unwrap().unwrap()
    }

    /// Few machines can run AVX-512, but each can check that it is generated.
    #[test]
    fn avx512_code_has_wide_vectors_and_masked_stores() {
        let assembly = with_lowered("skylake-avx512", |lowered| lowered.assembly());
        assert!(assembly.lines().any(|line| line.contains("\t%zmm") && line.contains(") {%k")), "{assembly}");
    }

    #[test]
    fn the_stack_size_covers_the_vectors_that_the_slow_path_saves() {
        let stack_bytes = with_lowered("haswell", |lowered| lowered.compile()).stack_bytes;
        assert!((16 * 32..4096).contains(&stack_bytes), "{stack_bytes}");
    }
}
