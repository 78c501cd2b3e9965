//! From a program's bitcode to one variant's object code. Everything here must run on a compiler thread.
//!
//! Once the bounds checks are plain branches, no pass may widen an access or derive its address anew. `docs/safety.md`
//! lists what runs from then on, and what each pass is trusted with.

use super::cpu::Cpu;
use super::error::CompileError;
use super::kernel::Kernel;
use super::llvm::{Context, Module, Opcode, TargetMachine, Tracked, Value, x86};
use super::spec::{Candidate, Choice, Spec, SpecializationCandidate};
use super::vectorize::Vectorized;
use super::{legalize, vectorize};
use crate::abi::{Layout, MIN_PACKED_COMPONENTS, symbol};
use serde::{Deserialize, Serialize};

/// InstCombine is left out: it would narrow the masks again, and the code generator folds what matters.
const TIDY: &str = "function(early-cse,simplifycfg,loop-mssa(licm),early-cse,adce)";
/// On one lane, the components of a kernel's own vectors can be put together again.
const VECTORIZE_COMPONENTS: &str = "function(slp-vectorizer,adce)";

/// Hoisting and register allocation take time for each value and each block that it lives across. So beyond these many
/// blocks, first the one and then the other give way to something that takes linear time.
const MOST_BLOCKS_FOR_HOISTING: usize = 1500;
const MOST_BLOCKS_FOR_OPTIMISING: usize = 4000;

/// A kernel's machine code, for one [`Spec`], [`Choice`] and CPU.
#[derive(Serialize, Deserialize)]
pub struct Artifact {
    pub object: Vec<u8>,
    /// The machine stack that the code uses.
    pub stack_bytes: u64,
    pub layout: Layout,
    /// The most promising first.
    pub candidates: Vec<Candidate>,
    pub specialization_candidates: Vec<SpecializationCandidate>,
}

/// Keeps no state: equal inputs give equal code. Must run on a [compiler thread](super::on_compiler_thread).
pub fn compile(kernel: &Kernel, spec: &Spec, choice: &Choice, cpu: &Cpu) -> Result<Artifact, CompileError> {
    Lowered::new(&Context::new(), kernel, spec, choice, cpu)?.compile()
}

/// A kernel that is ready for the code generator.
pub struct Lowered<'c> {
    machine: TargetMachine,
    module: Module<'c>,
    pub vectorized: Vectorized,
}

impl<'c> Lowered<'c> {
    /// With the log at `trace`, shows the code after each stage.
    pub fn new(
        context: &'c Context,
        kernel: &Kernel,
        spec: &Spec,
        choice: &Choice,
        cpu: &Cpu,
    ) -> Result<Self, CompileError> {
        let (signature, spec) = (&kernel.signature, &spec.held_to(choice.geometry));
        // LLVM would put a `vzeroupper` behind the point where a thunk has restored its caller's vectors.
        let features = format!("{},-vzeroupper", cpu.features);
        let mut machine = x86::target_machine(&cpu.name, &features, true)?;
        let module = context.parse(&kernel.bitcode)?;
        let stage = |name: &'static str| {
            log::trace!("{}, {name}:\n{module}", signature.name);
            module.verify().map_err(|source| CompileError::InvalidCode { stage: name, source })
        };

        let thresholds = legalize::Thresholds::default();
        let item =
            legalize::legalize(&module, &machine, signature, spec, &choice.constants, cpu.has("fma"), &thresholds)?;
        stage("one work-item")?;
        let vectorized = vectorize::vectorize(&module, &machine, cpu, item, spec, choice)?;
        let Vectorized { layout, reason, .. } = &vectorized;
        log::debug!("{} runs on {} lanes, as {reason}", signature.name, layout.lanes);
        stage("all lanes")?;
        let blocks = module.function(symbol::ENTRY).map_or(0, |entry| entry.blocks().len());

        module.run_passes(
            if blocks <= MOST_BLOCKS_FOR_HOISTING { TIDY } else { "function(simplifycfg,adce)" },
            &machine,
        )?;
        if layout.lanes == 1
            && blocks <= MOST_BLOCKS_FOR_HOISTING
            && layout.sites.iter().any(|site| site.components >= MIN_PACKED_COMPONENTS)
        {
            run_on_arithmetic(&module, VECTORIZE_COMPONENTS, &machine)?;
        }
        if blocks > MOST_BLOCKS_FOR_OPTIMISING {
            machine = x86::target_machine(&cpu.name, &features, false)?;
        }
        Ok(Lowered { machine, module, vectorized })
    }

    pub fn compile(self) -> Result<Artifact, CompileError> {
        let (object, stack_bytes) = self.machine.object_code(&self.module)?;
        let Vectorized { layout, candidates, specialization_candidates, .. } = self.vectorized;
        Ok(Artifact { object, stack_bytes, layout, candidates, specialization_candidates })
    }

    pub fn assembly(self) -> Result<String, CompileError> {
        Ok(self.machine.assembly(&self.module)?)
    }
}

/// Runs passes while every load and store is volatile, which forbids them to join, split or move one.
fn run_on_arithmetic(module: &Module, passes: &str, machine: &TargetMachine) -> Result<(), CompileError> {
    let accesses = || {
        let instructions = module.function(symbol::ENTRY).into_iter().flat_map(|entry| entry.instructions());
        instructions.filter(|it| matches!(it.opcode(), Some(Opcode::LLVMLoad | Opcode::LLVMStore)))
    };
    let plain: Vec<_> = accesses().filter(|access| !access.is_volatile()).map(Value::track).collect();
    plain.iter().for_each(|access| access.get().set_volatile(true));
    module.run_passes(passes, machine)?;
    plain.iter().filter_map(Tracked::try_get).for_each(|access| access.set_volatile(false));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::abi::{Argument, NdRange, Safety};
    use crate::compiler::Program;
    use crate::compiler::thread::on_compiler_thread;

    const DOUBLING: &str = "while (i < n && data[i] < 100) data[i] *= 2;";

    fn with_lowered<T: Send>(
        (body, cpu, lanes): (&str, &str, Option<u32>),
        then: impl FnOnce(Lowered) -> Result<T, CompileError> + Send,
    ) -> T {
        let source = format!("kernel void k(global float* data, int n) {{ int i = get_global_id(0); {body} }}");
        let program = Program::build(source.as_bytes(), b"").unwrap().program;
        let kernel = &program.kernels()[0];
        let range = NdRange { dimensions: 1, offset: [0; 3], global: [4096, 1, 1], local: Some([16, 1, 1]) };
        let choice = Choice { lanes, ..Choice::default() };
        let spec = Spec::new(kernel.usage, &range, [16, 1, 1], &[Argument::Value(&[]); 2], Safety::Guard, false);
        let lower = || then(Lowered::new(&Context::new(), kernel, &spec, &choice, &Cpu::unchecked(cpu).unwrap())?);
        on_compiler_thread(lower).unwrap().unwrap()
    }

    fn assembly(body: &str, lanes: Option<u32>) -> String {
        with_lowered((body, "haswell", lanes), |lowered| lowered.assembly())
    }

    #[test]
    fn one_lane_runs_iterations_in_vectors_only_over_consecutive_elements() {
        for (index, is_widened) in [("i + k", true), ("i - k", true), ("2 * k", false), ("4 * i + k % 4", false)] {
            let text = assembly(&format!("for (uint k = 0; k < n; k++) data[{index}] *= 3;"), Some(1));
            assert_eq!(text.contains("vmulps"), is_widened, "{index}: {text}");
        }
    }

    #[test]
    fn llvm_joins_the_arithmetic_of_a_long_vector_but_no_accesses() {
        let scalars = "((global float8*)data)[i] *= 3; local int t[4]; t[0] = t[1] = t[2] = t[3] = n; data[0] = t[i];";
        let text = with_lowered((scalars, "haswell", Some(1)), |lowered| Ok(lowered.module.to_string()));
        assert!(text.contains("fmul <8 x float>") && !text.contains("store <4 x i32>"), "{text}");
    }

    /// Strength reduction would turn the index into a pointer that moves by 28 bytes.
    #[test]
    fn the_index_that_was_checked_is_the_one_that_is_used() {
        let text = assembly("for (long k = 0; data[7 * k] > 0; k++) data[7 * k] = i;", Some(1));
        assert!(!text.contains("addq\t$28,"), "{text}");
    }

    #[test]
    fn a_short_loop_over_a_tile_is_unrolled() {
        let body = "local float t[16][16]; int x = get_local_id(0); t[n & 15][x] = n; barrier(CLK_LOCAL_MEM_FENCE);
            float sum = 0; for (int k = 0; k < 16; k++) sum += t[0][k] * t[k][x] + t[k][0] * t[k][15] + t[1][k];
            data[i] = sum;";
        let text = assembly(body, Some(8));
        assert!(text.matches("vfmadd").count() >= 16, "{text}");
    }

    #[test]
    fn only_a_sequentially_consistent_store_costs_a_fence() {
        for (order, has_fence) in [("SEQ_CST", true), ("RELEASE", false), ("RELAXED", false)] {
            let text = assembly(&format!("__atomic_store_n((global int*)data, 1, __ATOMIC_{order});"), None);
            assert_eq!(text.contains("mfence") || text.contains("lock"), has_fence, "{order}: {text}");
        }
    }

    /// Few machines can run AVX-512, but each can check that it is generated.
    #[test]
    fn avx512_code_has_wide_vectors_and_masked_stores() {
        let assembly = with_lowered((DOUBLING, "skylake-avx512", None), |lowered| lowered.assembly());
        assert!(assembly.lines().any(|line| line.contains("\t%zmm") && line.contains(") {%k")), "{assembly}");
    }

    #[test]
    fn the_stack_size_covers_the_vectors_that_the_slow_path_saves() {
        let stack_bytes = with_lowered((DOUBLING, "haswell", None), |lowered| lowered.compile()).stack_bytes;
        assert!((16 * 32..4096).contains(&stack_bytes), "{stack_bytes}");
    }
}
