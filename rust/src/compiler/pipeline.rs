//! From a program's bitcode to one variant's object code. Everything here must run on a compiler thread.
//!
//! Once the bounds checks are plain branches, no pass may widen an access or derive its address anew. `docs/safety.md`
//! lists what runs from then on, and what each pass is trusted with.

#![forbid(unsafe_code)]

use super::codegen::generate;
use super::error::CompileError;
use super::ir::{self, Function, Imported};
use super::kernel::Kernel;
use super::legalize::{self, ItemFunction};
use super::llvm::{Context, Module, TargetMachine};
use super::plan::{LockStep, Plan, PlanText, Request, Strategy, make_plan};
use super::quick_tier::with_quick_tuning;
use super::spec::{Candidate, Choice, Spec, SpecializationCandidate, Tier};
use super::stage::Stage;
use super::target::Target;
use super::transform;
use crate::abi::{Geometry, Layout, Safety, symbol};
use serde::{Deserialize, Serialize};
use std::fmt::Display;

const UNROLL_MARKED_LOOPS: &str = "function(loop-unroll<O1;no-partial;no-peeling;no-runtime>,early-cse,simplifycfg)";
/// InstCombine is left out: it would narrow the masks again, and the code generator folds what matters.
const TIDY: &str = "function(early-cse,simplifycfg,loop-mssa(licm),early-cse,adce)";
const TIDY_IN_LINEAR_TIME: &str = "function(simplifycfg,adce)";

/// A kernel's machine code, for one [`Spec`], [`Choice`] and [`Target`].
#[derive(Serialize, Deserialize)]
pub struct Artifact {
    pub object: Vec<u8>,
    /// The machine stack that the code uses.
    pub stack_bytes: u64,
    pub layout: Layout,
    /// The most promising first.
    pub candidates: Vec<Candidate>,
    pub specialization_candidates: Vec<SpecializationCandidate>,
    pub loops: Loops,
}

/// What can keep a work-item running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Loops {
    /// Its time is bounded by the length of its code.
    None,
    Independent,
    /// It may wait for others, so its launch must run all at once, on all its threads.
    Polling,
}

/// Keeps no state: equal inputs give equal code. Must run on a [compiler thread](super::on_compiler_thread).
///
/// With the log at `trace`, shows the code after each stage.
pub fn compile(kernel: &Kernel, spec: &Spec, choice: &Choice, target: &Target) -> Result<Artifact, CompileError> {
    let mut trace = |stage, code: &dyn Display| log::trace!("{}, {stage}:\n{code}", kernel.signature.name);
    let context = Context::new();
    let Lowered { machine, module, plan, layout, loops, .. } =
        lower(&context, kernel, spec, choice, target, &mut trace)?;
    let (object, stack_bytes) = machine.object_code(&module)?;
    let Plan { candidates, specialization_candidates, .. } = plan;
    Ok(Artifact { object, stack_bytes, layout, candidates, specialization_candidates, loops })
}

/// The text of what [`compile`] has after one of its stages.
pub fn inspect(
    kernel: &Kernel,
    spec: &Spec,
    choice: &Choice,
    target: &Target,
    stage: Stage,
) -> Result<String, CompileError> {
    let (context, mut text) = (Context::new(), None);
    let mut keep = |finished, code: &dyn Display| text = (finished == stage).then(|| code.to_string()).or(text.take());
    let lowered = lower(&context, kernel, spec, choice, target, &mut keep)?;
    text.map_or_else(|| lowered.assembly(), Ok)
}

/// Is shown the code after each stage but the last. The first stages may come twice.
type Observer<'a> = &'a mut dyn FnMut(Stage, &dyn Display);

/// A kernel that is ready for LLVM's code generator.
pub(super) struct Lowered<'c> {
    machine: TargetMachine,
    module: Module<'c>,
    layout: Layout,
    loops: Loops,
    pub function: Function,
    pub plan: Plan,
}

impl Lowered<'_> {
    pub fn assembly(&self) -> Result<String, CompileError> {
        Ok(self.machine.assembly(&self.module)?)
    }
}

pub(super) fn lower<'c>(
    context: &'c Context,
    kernel: &Kernel,
    spec: &Spec,
    choice: &Choice,
    target: &Target,
    observe: Observer,
) -> Result<Lowered<'c>, CompileError> {
    let is_quick = choice.tier == Tier::Quick;
    let quick = is_quick.then(|| with_quick_tuning(target));
    let target = quick.as_ref().unwrap_or(target);
    let (signature, spec) = (&kernel.signature, &spec.held_to(choice.geometry));
    let (machine, module) =
        (target.code_generator(!is_quick)?, context.parse_reachable(&kernel.bitcode.bytes, &signature.name)?);
    let verify = |stage| module.verify().map_err(|source| CompileError::InvalidCode { stage, source });

    let fuses = target.has_fused_multiply_add;
    let item =
        legalize::legalize(&module, &machine, signature, spec, &choice.constants, fuses, &target.tuning.legalize)?;
    observe(Stage::Legalized, &module);
    verify(Stage::Legalized)?;

    let request = Request { spec, choice, target };
    let mut middle = MiddleEnd { module: &module, machine: &machine, name: &signature.name, item, request };
    let imported = middle.import()?;
    observe(Stage::Imported, &imported.function);

    let lock_step = LockStep::needed_by(&imported.function, request);
    if lock_step.is_some_and(|it| !it.suits_geometry(request)) {
        // The ids are compiled in by now, and only the IR could show the need for other ones.
        let choice = Choice { geometry: Some(Geometry::PackedGroups), ..choice.clone() };
        return lower(context, kernel, spec, &choice, target, observe);
    }
    let (function, strategy) = middle.transform(imported, lock_step)?;
    observe(Stage::Transformed, &function);

    let loops = match function.loops().next() {
        None => Loops::None,
        Some(_) if strategy.has_polling_loop => Loops::Polling,
        Some(_) => Loops::Independent,
    };
    let plan = make_plan(&function, request, strategy);
    log::debug!(
        "{} runs on {} lanes in the tier {:?}, as {}",
        signature.name,
        plan.lanes(),
        choice.tier,
        plan.lane_reason
    );
    observe(Stage::Planned, &PlanText(&function, &plan));

    middle.item.function.make_internal();
    let layout = generate(&module, &machine, target, &function, &middle.item.constants, &plan)?;
    verify(Stage::Generated)?;
    let blocks = module.function(symbol::ENTRY).map_or(0, |entry| entry.blocks().len());
    let may_move_code = blocks <= target.tuning.max_blocks_for_code_motion;
    module.run_passes(if may_move_code { TIDY } else { TIDY_IN_LINEAR_TIME }, &machine)?;
    observe(Stage::Generated, &module);

    let is_too_long = !is_quick && blocks > target.tuning.max_blocks_for_optimising;
    let machine = if is_too_long { target.code_generator(false)? } else { machine };
    Ok(Lowered { machine, module, layout, loops, function, plan })
}

/// The steps between LLVM's item function and the plan.
struct MiddleEnd<'a> {
    module: &'a Module<'a>,
    machine: &'a TargetMachine,
    name: &'a str,
    item: ItemFunction,
    request: Request<'a>,
}

impl MiddleEnd<'_> {
    fn import(&self) -> Result<Imported, CompileError> {
        let imported = ir::import(self.module, self.name, &self.item)?;
        verify_after("import", &imported.function)?;
        Ok(imported)
    }

    fn transform(
        &mut self,
        mut imported: Imported,
        lock_step: Option<LockStep>,
    ) -> Result<(Function, Strategy), CompileError> {
        // The sanitizer, and the other work-items of a warp, are to see each access as the source has it.
        let sanitizes = self.request.spec.safety == Safety::Sanitize;
        let keeps_accesses = sanitizes || lock_step == Some(LockStep::Warps);
        if sanitizes {
            self.instrument(&mut imported.function)?;
        } else if !keeps_accesses {
            self.promote_scalars(&mut imported.function)?;
        }
        let mut strategy = Strategy::new(&imported.function, self.request, lock_step);
        if strategy.one_lane.is_some() || keeps_accesses || !strategy.yield_points.is_empty() {
            let mut function = imported.function;
            transform::insert_turns(&mut function, &strategy.yield_points, &strategy.step_points);
            return verify_after("inserting turns", &function).map(|()| (function, strategy));
        }
        let mut function = self.unroll_row_walks(imported, &mut strategy)?;
        if transform::rebase_offsets(&mut function, &strategy.divergence) {
            transform::remove_dead_code(&mut function);
            verify_after("rebasing", &function)?;
            strategy.reanalyse(&function);
        }
        let (distinct_buffers, tuning) = (self.request.spec.distinct_buffers, self.request.tuning());
        if transform::coalesce_accesses(&mut function, &strategy.divergence.shapes, distinct_buffers, tuning) {
            verify_after("coalescing", &function)?;
            transform::remove_dead_code(&mut function);
            verify_after("dead-code elimination", &function)?;
            strategy.reanalyse(&function);
        }
        if let Some(jam) = strategy.decide_on_jam(&function, self.request) {
            jam.row_of_copy = transform::jam_rows(&mut function, jam.rows, &jam.copied);
            transform::remove_dead_code(&mut function);
            verify_after("unroll-and-jam", &function)?;
            strategy.reanalyse(&function);
        }
        Ok((function, strategy))
    }

    fn instrument(&self, function: &mut Function) -> Result<(), CompileError> {
        transform::instrument(function, self.request.spec);
        transform::remove_dead_code(function);
        verify_after("instrumenting", function)
    }

    fn promote_scalars(&self, function: &mut Function) -> Result<(), CompileError> {
        let has_changed = transform::promote_scalars(function, self.request.spec.distinct_buffers);
        if has_changed { verify_after("scalar promotion", function) } else { Ok(()) }
    }

    /// Our IR's blocks never change, so LLVM unrolls its own function, which is then imported again.
    fn unroll_row_walks(&mut self, imported: Imported, strategy: &mut Strategy) -> Result<Function, CompileError> {
        let (module, machine, tuning) = (self.module, self.machine, self.request.tuning());
        let walks = transform::row_walks(&imported.function, &strategy.divergence.shapes, tuning);
        if walks.is_empty() {
            return Ok(imported.function);
        }
        for block in walks {
            imported.origins[&block].terminator().request_unrolling(tuning.loops.row_walk_iterations);
        }
        self.item.across_passes(|| {
            module.run_passes(UNROLL_MARKED_LOOPS, machine)?;
            legalize::canonicalize_loops(module, machine)
        })?;
        let mut function = self.import()?.function;
        self.promote_scalars(&mut function)?;
        strategy.reanalyse(&function);
        Ok(function)
    }
}

fn verify_after(pass: &'static str, function: &Function) -> Result<(), CompileError> {
    ir::verify(function).map_err(|source| CompileError::InvalidIr { pass, source })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::abi::{Argument, NdRange, Safety};
    use crate::compiler::Program;
    use crate::compiler::kernel::Bitcode;
    use crate::compiler::thread::on_compiler_thread;

    fn spec_for(kernel: &Kernel) -> Spec {
        let range = NdRange { dimensions: 1, offset: [0; 3], global: [4096, 1, 1], local: Some([16, 1, 1]) };
        let arguments = vec![Argument::Value(&[]); kernel.signature.parameters.len()];
        Spec::new(kernel, &range, [16, 1, 1], &arguments, Safety::Guard, false)
    }

    fn compiled_for_haswell() -> Artifact {
        let source = "kernel void k(global float* data, int n) {
            int i = get_global_id(0);
            while (i < n && data[i] < 100) data[i] *= 2;
        }";
        let program = Program::build(source.as_bytes(), b"").unwrap().program;
        let (kernel, target) = (&program.kernels()[0], Target::unchecked("haswell").unwrap());
        on_compiler_thread(|| compile(kernel, &spec_for(kernel), &Choice::default(), &target)).unwrap().unwrap()
    }

    #[test]
    fn the_stack_size_covers_the_vectors_that_the_slow_path_saves() {
        let stack_bytes = compiled_for_haswell().stack_bytes;
        assert!((16 * 32..4096).contains(&stack_bytes), "{stack_bytes}");
    }

    #[test]
    fn the_bodies_of_other_kernels_are_never_read() {
        let source = format!(
            "int twice(int x) {{ return 2 * x; }}
            kernel void small(global int* out) {{ *out = twice(*out); }}
            kernel void large(global int* out) {{ {} }}",
            "*out = *out * 3 + 1;".repeat(2000)
        );
        let program = Program::build(source.as_bytes(), b"").unwrap().program;
        // Nearly all of the bitcode is the large kernel's body.
        let mut damaged = program.kernels()[0].bitcode.bytes.to_vec();
        let middle = damaged.len() / 2;
        damaged[middle..][..256].fill(0xff);
        let compiles = |kernel: &Kernel| {
            let kernel = Kernel { bitcode: Bitcode::new(damaged.clone()), ..kernel.clone() };
            let (spec, target) = (spec_for(&kernel), Target::unchecked("haswell").unwrap());
            on_compiler_thread(|| compile(&kernel, &spec, &Choice::default(), &target)).unwrap().is_ok()
        };
        assert!(compiles(&program.kernels()[0]));
        assert!(!compiles(&program.kernels()[1]));
    }

    #[test]
    fn quick_code_has_one_machine_vector_and_each_loop_once_and_is_not_optimised() {
        let source = b"kernel void k(global const float* in, global float* out, int n) {
            float sum = 0;
            for (int k = 0; k < n; k++) sum += in[k * n + (int)get_global_id(0)];
            out[get_global_id(0)] = sum;
        }";
        let program = Program::build(source, b"").unwrap().program;
        let (kernel, target) = (&program.kernels()[0], Target::unchecked("haswell").unwrap());
        let traits = |tier| {
            let text =
                |stage| inspect(kernel, &spec_for(kernel), &Choice { tier, ..Choice::default() }, &target, stage);
            let [plan, code] =
                on_compiler_thread(|| [Stage::Planned, Stage::Assembly].map(|it| text(it).unwrap())).unwrap();
            // Only the code generator that optimises aligns a loop.
            [plan.contains("lanes: 8,"), !plan.contains("versioned"), !code.contains(".p2align\t6")]
        };
        assert_eq!((traits(Tier::Quick), traits(Tier::Optimised)), ([true; 3], [false; 3]));
    }

    #[test]
    fn quick_code_unrolls_no_loop() {
        let source = b"kernel void k(global int* out) { for (int k = 0; k < 4; k++) out[k] += get_global_id(0); }";
        let program = Program::build(source, b"").unwrap().program;
        let (kernel, target) = (&program.kernels()[0], Target::unchecked("haswell").unwrap());
        let loops = |tier| {
            let choice = Choice { tier, ..Choice::default() };
            on_compiler_thread(|| compile(kernel, &spec_for(kernel), &choice, &target)).unwrap().unwrap().loops
        };
        assert_eq!([Tier::Quick, Tier::Optimised].map(loops), [Loops::Independent, Loops::None]);
    }

    #[test]
    fn equal_inputs_give_equal_code() {
        assert_eq!(compiled_for_haswell().object, compiled_for_haswell().object);
    }
}
