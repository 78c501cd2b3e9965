//! A kernel with the machine code that has been asked for: single variants, and a ladder for each kind of launch.
//!
//! Its locks are held only to look something up, never while code compiles.

#![forbid(unsafe_code)]

use super::autotuner::constants;
use super::clock::Clock;
use super::compilation::{Compilation, Recipe, VariantResult};
use super::error::CodeError;
use super::ladder::Ladder;
use super::options::LaunchOptions;
use super::pace::Pace;
use super::queue::{CompileQueue, Job, Priority};
use super::thresholds::*;
use super::variant::Variant;
use crate::abi::{Argument, KernelSignature, NdRange, ParameterKind, Safety, argument_offsets};
use crate::compiler::{self, Choice, Loops, Spec, Speculation, Target, Tier, Usage, local_size, on_compiler_thread};
use crate::sys::sync::Mutex;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub struct Kernel {
    pub(super) source: Arc<compiler::Kernel>,
    pub(super) argument_offsets: Vec<u64>,
    pub(super) clock: Clock,
    /// Of the last slice that was timed, in any code.
    pub(super) pace: Pace,
    /// Of the last sanitized launch whose order could matter.
    pub(super) sanitized_pace: Pace,
    /// A sanitized launch could not go on without a second thread.
    pub(super) has_stalled: AtomicBool,
    /// Quick code, and the code of launches that are not tuned.
    variants: Mutex<Vec<Arc<Compilation>>>,
    ladders: Mutex<Vec<Arc<Ladder>>>,
}

impl Kernel {
    /// It has no code yet.
    pub fn new(source: &Arc<compiler::Kernel>) -> Kernel {
        let (source, argument_offsets) = (source.clone(), argument_offsets(&source.signature));
        let (pace, sanitized_pace, has_stalled, variants, ladders) = Default::default();
        Kernel { source, argument_offsets, clock: Clock::REAL, pace, sanitized_pace, has_stalled, variants, ladders }
    }

    pub fn signature(&self) -> &KernelSignature {
        &self.source.signature
    }

    /// The launches that make up one with partial groups, in the order in which they are to run.
    pub fn parts_of(&self, range: &NdRange) -> Vec<NdRange> {
        if self.source.usage == Usage::IgnoresGroups {
            vec![NdRange { local: None, ..*range }]
        } else {
            range.uniform_parts()
        }
    }

    /// Says how many lanes a large launch runs on, and how each line reaches memory; with `asm`, in what code.
    pub fn explain(&self, cpu: Option<&str>, asm: bool) -> Result<String, CodeError> {
        on_compiler_thread(|| Ok(compiler::explain(&self.source, &Target::named(cpu)?, asm)?))?
    }

    /// Has an idle core make the quick code for launches with `options`, unless that depends on their arguments.
    pub fn prepare(&self, options: &LaunchOptions, queue: &Arc<CompileQueue>) {
        let parameters = &self.signature().parameters;
        if !parameters.iter().any(|it| matches!(it.kind, ParameterKind::Image { .. } | ParameterKind::Sampler)) {
            let spec = Spec::for_any_launch(&self.source, options.safety, options.interruptible);
            queue.submit(&self.quick_code(&spec, options), Priority::Speculative, None);
        }
    }

    /// Guesses that the first launch will have `range` too, and has an idle core make the optimised code for that. Only
    /// for a kernel that is [prepared](Kernel::prepare), and a launch that would ask for that code at once.
    pub fn predict_launch(&self, range: &NdRange, options: &LaunchOptions, queue: &Arc<CompileQueue>) {
        let Some(quick) = self.variants.lock().first().cloned() else { return };
        let suits_groups = self.signature().required_group_size.is_none_or(|size| range.local == Some(size));
        if range.items() < MIN_EAGER_ITEMS || !suits_groups || !self.ladders.lock().is_empty() {
            return;
        }
        if self.would_outlast_quick_code(range) {
            self.withdraw(quick);
        }
        let (local, arguments) =
            (local_size(self.source.usage, range), vec![Argument::Value(&[]); self.signature().parameters.len()]);
        let spec = Spec::new(&self.source, range, local, &arguments, options.safety, options.interruptible);
        queue.submit(&self.ladder(spec, options).optimised, Priority::Speculative, None);
    }

    /// Takes back the guesses that no launch has borne out, unless it is too late.
    pub(super) fn withdraw_predictions(&self) {
        self.ladders.lock().retain(|ladder| Arc::strong_count(ladder) > 1 || ladder.is_in_use());
    }

    /// Whether optimised code would come before the launch's end. Making and running quick code would then only take a
    /// core from the compiler, or half of one where two threads share it.
    pub(super) fn would_outlast_quick_code(&self, range: &NdRange) -> bool {
        range.items() >= if self.source.may_loop { MIN_LONG_ITEMS_WITH_LOOPS } else { MIN_LONG_ITEMS }
    }

    /// The quick code that serves `spec`. Only image formats and samplers stay compiled in, since code for all of them
    /// is long. It can always be interrupted, as a [dry run](super::dry_run) needs.
    pub(super) fn quick_code(&self, spec: &Spec, options: &LaunchOptions) -> Arc<Compilation> {
        let general = Spec::for_any_launch(&self.source, spec.safety, true);
        let local_size = general.local_size.filter(|_| general.local_size == spec.local_size);
        let (fixed, sanitizing) = (spec.fixed.clone(), spec.sanitizing.clone());
        let spec = Spec { local_size, narrow: spec.narrow, fixed, sanitizing, ..general };
        self.variant(spec, &Choice { tier: Tier::Quick, ..first_choice(options) }, options)
    }

    /// Optimised code of a launch that had another size, and serves one with `spec` too.
    pub(super) fn code_for_another_size(&self, spec: &Spec, options: &LaunchOptions) -> Option<Arc<Variant>> {
        let ladders = self.ladders.lock();
        let related = ladders.iter().map(|ladder| &*ladder.optimised).filter(|Compilation { recipe, .. }| {
            recipe.spec.differs_only_in_size(spec) && recipe.is_for(&recipe.spec, &first_choice(options), options)
        });
        let ready = related.filter_map(|compilation| compilation.result()?.as_ref().ok());
        ready.filter(|variant| variant.loops != Loops::Polling).max_by_key(|variant| variant.lanes).cloned()
    }

    /// Takes back what [`Kernel::prepare`] has asked for, unless it is too late.
    pub(super) fn withdraw(&self, quick: Arc<Compilation>) {
        self.variants.lock().retain(|it| !Arc::ptr_eq(it, &quick) || it.has_begun());
    }

    /// The one variant for a launch that is not tuned, which is compiled first if need be.
    pub(super) fn fixed_code(&self, spec: Spec, argument_block: &[u8], options: &LaunchOptions) -> VariantResult {
        if options.tier == Tier::Quick {
            return self.quick_code(&spec, options).wait(options.on_compile);
        }
        let compilation = self.variant(spec, &first_choice(options), options);
        let first = compilation.wait(options.on_compile)?;
        if !options.hot {
            return Ok(first);
        }
        let choice =
            Choice { constants: constants(&first.specialization_candidates, argument_block), ..first.settled_choice() };
        Compilation::new(compilation.recipe.with_choice(&choice)).wait(options.on_compile)
    }

    pub(super) fn ladder(&self, spec: Spec, options: &LaunchOptions) -> Arc<Ladder> {
        self.find_or_add(&self.ladders, spec, &first_choice(options), options, |it| &it.optimised, Ladder::new)
    }

    fn variant(&self, spec: Spec, choice: &Choice, options: &LaunchOptions) -> Arc<Compilation> {
        self.find_or_add(&self.variants, spec, choice, options, |it| it, |it| it)
    }

    fn find_or_add<T>(
        &self,
        table: &Mutex<Vec<Arc<T>>>,
        mut spec: Spec,
        choice: &Choice,
        options: &LaunchOptions,
        compilation_of: fn(&T) -> &Compilation,
        make: fn(Arc<Compilation>) -> Arc<T>,
    ) -> Arc<T> {
        let mut table = table.lock();
        table.retain(|it| !compilation_of(it).may_succeed_if_repeated());
        let find = |spec: &Spec| table.iter().find(|it| compilation_of(it).recipe.is_for(spec, choice, options));
        let mut found = find(&spec);
        if found.is_none() && table.len() >= MAX_SPECIALIZED_SPECS {
            spec = spec.generalized();
            found = find(&spec);
        }
        if let Some(found) = found {
            return found.clone();
        }
        let (cpu, cache_dir) = (options.cpu.map(Into::into), options.cache_dir.map(Into::into));
        let (source, choice, clock) = (self.source.clone(), choice.clone(), self.clock);
        table.push_mut(make(Compilation::new(Recipe { source, spec, choice, cpu, cache_dir, clock }))).clone()
    }
}

/// Only tests and the sanitizer have another than the default.
fn first_choice(options: &LaunchOptions) -> Choice {
    let speculation = if options.hot { Speculation::Always } else { Speculation::Never };
    let lanes = options.lanes.or((options.safety == Safety::Sanitize).then_some(SANITIZED_LANES));
    Choice { lanes, speculation, ..Choice::default() }
}
