//! A launch, or a slice of one, on fixed code: the current variant, and perhaps a candidate that gets a share of the
//! work.

use super::autotuner::{Autotuner, Selection};
use super::clock::Clock;
use super::error::LaunchError;
use super::kernel::Kernel;
use super::options::LaunchOptions;
use super::sampling::{SampledRun, Timings};
use super::stall_gate::StallGate;
use super::variant::Variant;
use crate::abi::{Argument, NdRange, Reduction, argument_block};
use crate::compiler::{Spec, Tier, is_narrow, local_size};
use crate::exec::{self, Binding, Outcome, Scratch, Status, Subrange};
use std::ops::Range;
use std::sync::Arc;

/// A kernel with its arguments bound. Any number of threads may run its units at once.
pub struct Launch {
    pub(super) current: Bound,
    pub(super) candidate: Option<Box<Bound>>,
    /// Present while the autotuner has something to learn.
    pub(super) tuner: Option<Arc<Autotuner>>,
    /// Present if other threads are to help only once the first has stalled.
    pub(super) gate: Option<Arc<StallGate>>,
    round: u64,
    clock: Clock,
}

pub struct Slice {
    pub launch: Arc<Launch>,
    /// The most that should run it.
    pub threads: usize,
    pub(super) items: u64,
}

/// The launch in one variant's code.
pub(super) struct Bound {
    pub variant: Arc<Variant>,
    launch: exec::Launch,
}

impl Launch {
    /// Binds `arguments` to the one variant that `options` ask for, compiling first if the kernel lacks it.
    ///
    /// # Safety
    /// `range` must be valid, and each argument of its parameter's kind. Each [`MemoryView`](crate::abi::MemoryView),
    /// those of `options` too, must stay readable and writable until the last [`Launch::run`] returns.
    pub unsafe fn new(
        kernel: &Kernel,
        range: &NdRange,
        arguments: &[Argument],
        options: &LaunchOptions,
    ) -> Result<Launch, LaunchError> {
        let (binding, spec) = bind_arguments(kernel, range, arguments, options);
        // SAFETY: the contract is the same.
        unsafe { Launch::on_fixed_code(kernel, &binding, spec, options) }
    }

    /// # Safety
    /// As for [`Launch::new`], whose arguments must have [given](bind_arguments) `binding` and `spec`.
    pub(super) unsafe fn on_fixed_code(
        kernel: &Kernel,
        binding: &Binding,
        mut spec: Spec,
        options: &LaunchOptions,
    ) -> Result<Launch, LaunchError> {
        let block = &binding.argument_block;
        let variant = loop {
            let variant = kernel.fixed_code(spec.clone(), block, options)?;
            let ownerships = variant.code.layout().ownerships.iter();
            let refuted: Vec<usize> =
                ownerships.filter(|it| !it.holds(&|input| input.read(block))).map(|it| it.number).collect();
            if refuted.is_empty() {
                break variant;
            }
            spec.sanitizing.refuted.extend(refuted);
        };
        // SAFETY: the variant was made for this spec and block, and the caller vouches for the memory.
        unsafe { Launch::bind(Selection::only(variant), binding, Subrange::whole(binding.range), kernel.clock) }
    }

    /// # Safety
    /// As for [`exec::Launch::new`], for each variant of `selection`.
    pub(super) unsafe fn bind(
        selection: Selection,
        binding: &Binding,
        subrange: Subrange,
        clock: Clock,
    ) -> Result<Launch, LaunchError> {
        let Selection { current, candidate, tuner, round, .. } = selection;
        let bind = |variant: Arc<Variant>| {
            // SAFETY: the contract is the same.
            unsafe { exec::Launch::new(variant.code.clone(), binding, subrange) }
                .map(|launch| Bound { variant, launch })
        };
        let candidate = candidate.map(|variant| bind(variant).map(Box::new)).transpose()?;
        Ok(Launch { current: bind(current)?, candidate, tuner, gate: None, round, clock })
    }

    pub fn is_quick(&self) -> bool {
        self.current.variant.choice.tier == Tier::Quick
    }

    fn parts(&self) -> impl Iterator<Item = &exec::Launch> {
        std::iter::once(&self.current).chain(self.candidate.as_deref()).map(|bound| &bound.launch)
    }

    /// Units are counted as the code with the most lanes counts them, since each of those is whole units of the other.
    fn widest(&self) -> &exec::Launch {
        let wider = self.candidate.as_ref().filter(|candidate| candidate.variant.lanes > self.current.variant.lanes);
        wider.map_or(&self.current.launch, |candidate| &candidate.launch)
    }

    /// The number of independent pieces of work: work-groups, or vectors of work-items.
    pub fn units(&self) -> u64 {
        self.widest().units()
    }

    /// The most work-items that run at once in a thread's SIMD lanes.
    pub fn lanes(&self) -> u64 {
        self.widest().lanes()
    }

    /// What each thread needs.
    pub fn scratch_bytes(&self) -> usize {
        self.parts().map(exec::Launch::scratch_bytes).fold(0, usize::max)
    }

    /// The memory for the one thread that the launch can't do without. This may wait for other launches to free it.
    pub fn scratch(&self) -> Result<Scratch, LaunchError> {
        Ok(Scratch::required(self.scratch_bytes(), || self.status().is_stopped())?)
    }

    /// Whether one more thread is to take units. This may wait until the launch has ended.
    pub fn admits_helper(&self) -> bool {
        self.gate.as_ref().is_none_or(|gate| gate.wait())
    }

    /// The memory for one more thread, if the device has plenty.
    pub fn scratch_for_helper(&self) -> Option<Scratch> {
        Scratch::for_helper(self.scratch_bytes())
    }

    /// Runs some of `0..units()` on this thread, whatever its stack size and floating-point mode.
    pub fn run(&self, units: Range<u64>) {
        match self.scratch() {
            Ok(mut scratch) => self.run_chunks(&mut scratch, &mut std::iter::once(units)),
            Err(error) => self.widest().fail(error),
        }
    }

    /// The same for several ranges, the longest first, of which some may take effect only with the last.
    pub fn run_chunks(&self, scratch: &mut Scratch, chunks: &mut dyn Iterator<Item = Range<u64>>) {
        let chunks: &mut dyn Iterator<Item = _> =
            if let Some(gate) = &self.gate { &mut gate.count(chunks) } else { chunks };
        let (current, widest) = (&self.current.launch, self.widest());
        let is_in_each_code = |it: &Reduction| self.parts().all(|part| part.layout().reductions.contains(it));
        let timings = if let Some(candidate) = &self.candidate {
            let mut sampled = SampledRun::new(current, &candidate.launch, widest, self.round, self.clock);
            exec::run_on_this_thread(widest, scratch, chunks, is_in_each_code, |space, units| {
                sampled.run(space, units)
            });
            Some(sampled.timings)
        } else {
            let (started, mut has_run) = (self.tuner.as_ref().map(|_| (self.clock.wall)()), false);
            exec::run_on_this_thread(current, scratch, chunks, is_in_each_code, |workspace, units| {
                has_run = true;
                workspace.run(current, units);
            });
            started.filter(|_| has_run).map(|started| Timings::of_current((self.clock.wall)() - started))
        };
        if let Some((tuner, timings)) = self.tuner.as_ref().zip(timings) {
            tuner.record(&self.current.variant, self.candidate.as_ref().map(|bound| &bound.variant), timings);
        }
    }

    /// All slices of a launch have the same.
    pub fn status(&self) -> &Arc<Status> {
        &self.current.launch.status
    }

    /// Takes the outcome, once every unit has run.
    pub fn finish(&self) -> Outcome {
        self.status().finish()
    }
}

/// What a launch gives any of its code, and what optimised code for it is specialized on.
pub(super) fn bind_arguments<'a>(
    kernel: &Kernel,
    range: &'a NdRange,
    arguments: &'a [Argument<'a>],
    options: &LaunchOptions<'a>,
) -> (Binding<'a>, Spec) {
    assert_eq!(arguments.len(), kernel.signature().parameters.len(), "one argument for each parameter");
    let local = local_size(kernel.source.usage, range);
    let mut argument_block = argument_block::pack(&kernel.argument_offsets, range, local, arguments);
    let has_canaries = options.canaries || cfg!(debug_assertions);
    let LaunchOptions { watch, shared_memory, whole, .. } = *options;
    let status = whole.map_or_else(Arc::default, |whole| whole.status.clone());
    let mut spec = Spec::new(&kernel.source, range, local, arguments, options.safety, options.interruptible);
    if kernel.signature().allows_partial_groups {
        let whole = whole.map_or(range, |whole| &whole.range);
        argument_block::append_whole_range(&mut argument_block, whole, range, local);
        spec.narrow = is_narrow(whole);
    }
    // A pointer from memory may lead into any argument.
    spec.distinct_buffers &= shared_memory.is_none();
    if let Some(watch) = watch {
        (spec.sanitizing.partly_set, spec.sanitizing.records_footprints) =
            (watch.partly_set(), watch.records_footprints());
    }
    (Binding { range, local, arguments, argument_block, has_canaries, watch, shared_memory, status }, spec)
}
