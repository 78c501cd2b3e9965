//! A launch that runs in *slices*, each on the best code that is ready when it starts.
//!
//! The slices are disjoint and cover the range, and each ends before the next starts. A launch waits for a compiler
//! only before its first. Once nothing better can come, what is left is not cut again.

use super::autotuner::Selection;
use super::dry_run;
use super::error::LaunchError;
use super::kernel::Kernel;
use super::ladder::Ladder;
use super::launch::{Launch, Slice, bind_arguments};
use super::options::LaunchOptions;
use super::queue::{CompileQueue, Priority};
use super::sanitized::SanitizedRun;
use super::thresholds::*;
use super::variant::Variant;
use crate::abi::{Argument, Geometry, NdRange, Safety};
use crate::compiler::{Loops, Spec, Tier};
use crate::exec::{Binding, Status, Subrange, UnitShape};
use smallvec::{SmallVec, smallvec};
use std::sync::Arc;
use std::time::Duration;

/// Where a launch gets better code from.
#[derive(Clone, Copy)]
pub struct Background<'a> {
    pub queue: &'a Arc<CompileQueue>,
    /// If not, the launch waits for optimised code.
    pub may_start_on_quick_code: bool,
}

pub struct TieredLaunch<'a> {
    first: Slice,
    course: Course<'a>,
}

#[expect(clippy::large_enum_variant, reason = "the large one is the usual one, which a box would slow")]
enum Course<'a> {
    /// The first slice is all.
    Whole,
    Sliced(Slicer<'a>),
    Sanitized(SanitizedRun<'a>),
}

struct Slicer<'a> {
    kernel: &'a Kernel,
    options: &'a LaunchOptions<'a>,
    background: Background<'a>,
    threads: usize,
    binding: Binding<'a>,
    ladder: Arc<Ladder>,
    /// Quick or borrowed code that the launch has started on, for want of its own. It can run whatever is left.
    interim: Option<Arc<Variant>>,
    /// The next box last.
    left: SmallVec<[Subrange; 4]>,
    /// The units of the last slice on quick code.
    quick_units: u64,
}

impl<'a> TieredLaunch<'a> {
    /// Binds `arguments`, and waits for code if the kernel has none that such a launch can start on. Without a
    /// `background`, and for [the sanitizer](super::sanitized), a slice is all of the range, on the code of
    /// [`Launch::new`].
    ///
    /// # Safety
    /// As for [`Launch::new`], for every slice.
    pub unsafe fn new(
        kernel: &'a Kernel,
        range: &'a NdRange,
        arguments: &'a [Argument<'a>],
        options: &'a LaunchOptions<'a>,
        background: Option<Background<'a>>,
        threads: usize,
    ) -> Result<TieredLaunch<'a>, LaunchError> {
        let (whole, (binding, spec)) = (Subrange::whole(range), bind_arguments(kernel, range, arguments, options));
        let sanitizes = options.safety == Safety::Sanitize;
        let Some(background) = background.filter(|_| !sanitizes) else {
            // SAFETY: the contract is the same.
            let launch = Arc::new(unsafe { Launch::on_fixed_code(kernel, &binding, spec, options) }?);
            let course =
                if sanitizes { Course::Sanitized(SanitizedRun { kernel, binding, options }) } else { Course::Whole };
            return Ok(TieredLaunch { first: Slice { launch, threads, items: whole.items() }, course });
        };
        let (ladder, left) = (kernel.ladder(spec, options), smallvec![whole]);
        let mut slicer =
            Slicer { kernel, options, background, threads, binding, ladder, interim: None, left, quick_units: 0 };
        slicer.wait_for_first_code()?;
        let first = slicer.next_slice(range.items())?.expect("a range is never empty");
        Ok(TieredLaunch { first, course: Course::Sliced(slicer) })
    }

    pub fn first(&self) -> &Launch {
        &self.first.launch
    }

    /// Hands `run` one slice after another, until the launch is done or stopped. It must run all their units.
    pub fn run(self, mut run: impl FnMut(&Slice)) {
        let mut slicer = match self.course {
            Course::Whole => return run(&self.first),
            // SAFETY: the caller of `new` vouches for the launch, whose slice this is.
            Course::Sanitized(sanitized) => return unsafe { sanitized.run(self.first, &mut run) },
            Course::Sliced(slicer) => slicer,
        };
        let mut next = Some(self.first);
        while let Some(slice) = next {
            slicer.time(&slice, &mut run);
            next = slicer.next_slice(0).unwrap_or_else(|error| {
                slicer.status().fail(&slicer.kernel.signature().name, error);
                None
            });
            next.take_if(|_| slicer.status().is_stopped());
        }
    }
}

fn brief_time(quick: &Variant) -> Duration {
    quick.compile_time.min(MAX_BRIEF_TIME)
}

impl Slicer<'_> {
    fn status(&self) -> &Status {
        &self.binding.status
    }

    fn shape(&self, variant: &Variant) -> UnitShape {
        UnitShape::new(variant.code.layout(), self.binding.local)
    }

    fn ask_for_optimised_code(&self, priority: Priority) {
        self.background.queue.submit(&self.ladder.optimised, priority, self.options.on_compile);
    }

    fn wait_for_first_code(&mut self) -> Result<(), LaunchError> {
        let observer = self.options.on_compile;
        let is_first = self.ladder.begin_launch(observer);
        if is_first {
            self.kernel.withdraw_predictions();
        }
        if self.ladder.tuner().is_none() && self.background.may_start_on_quick_code {
            self.interim = self.wait_for_quick_code(is_first);
        }
        if self.interim.is_none() {
            self.ladder.wait_for_tuner(observer)?;
        }
        Ok(())
    }

    /// `None` if the launch had better start on optimised code.
    fn wait_for_quick_code(&self, is_first: bool) -> Option<Arc<Variant>> {
        let spec = &self.ladder.optimised.recipe.spec;
        if let Some(borrowed) = self.kernel.code_for_another_size(spec, self.options) {
            self.ask_for_optimised_code(Priority::Optimised);
            return self.can_start_on(&borrowed).then_some(borrowed);
        }
        let compilation = self.kernel.quick_code(spec, self.options);
        if compilation.result().is_none() && self.kernel.would_outlast_quick_code(self.binding.range) {
            self.kernel.withdraw(compilation);
            return None;
        }
        // Only a launch that is small, and the first of its kind, may be over before optimised code could pay.
        if !is_first || self.binding.range.items() >= MIN_EAGER_ITEMS || self.may_get_stuck(spec) {
            self.ask_for_optimised_code(Priority::Optimised);
        }
        let name = &self.kernel.signature().name;
        let quick = compilation.wait(self.options.on_compile);
        let quick = quick.inspect_err(|error| log::warn!("{name} has no quick code: {error}")).ok()?;
        self.can_start_on(&quick).then_some(quick)
    }

    /// A guess, from before there is code, that the launch will [need](Slicer::can_start_on) optimised code.
    fn may_get_stuck(&self, spec: &Spec) -> bool {
        let items_per_unit = spec.local_size.map_or(TYPICAL_QUICK_LANES, |local| local.iter().product());
        self.kernel.source.may_loop
            && ((self.binding.range.items() / items_per_unit) as u64) < MIN_QUICK_UNITS
            && !self.may_have_dry_run()
    }

    fn may_have_dry_run(&self) -> bool {
        dry_run::is_possible(self.kernel, self.binding.arguments, self.options)
    }

    fn is_brief_in_dry_run(&self, quick: &Variant) -> bool {
        let (Binding { range, arguments, .. }, limit) = (&self.binding, brief_time(quick) / DRY_RUNS_PER_BRIEF_TIME);
        quick.choice.tier == Tier::Quick
            && self.may_have_dry_run()
            // SAFETY: the caller of `TieredLaunch::new` vouches for the launch.
            && unsafe { dry_run::ends_within(limit, self.kernel, range, arguments, self.options) }
    }

    /// A unit that has started on quick code must end on it. So each must be short, or a small part of the launch.
    fn can_start_on(&self, quick: &Arc<Variant>) -> bool {
        let whole = Subrange::whole(self.binding.range);
        let is_brief = || {
            let items = self.kernel.pace.items_in(brief_time(quick) / self.slowdown(quick));
            items.is_some_and(|items| items >= whole.items())
        };
        let cannot_get_stuck = || match quick.loops {
            Loops::None => true,
            Loops::Independent => {
                whole.units(self.shape(quick)) >= MIN_QUICK_UNITS || is_brief() || self.is_brief_in_dry_run(quick)
            }
            Loops::Polling => false,
        };
        let has_little_scratch = |launch: Launch| launch.scratch_bytes() <= MAX_QUICK_SCRATCH_BYTES;
        self.bind(Selection::only(quick.clone()), whole).is_ok_and(has_little_scratch) && cannot_get_stuck()
    }

    /// What a work-item is taken to cost on `quick`, in times of optimised code. Lanes that stay empty cost as much.
    fn slowdown(&self, quick: &Variant) -> u32 {
        let row = match quick.geometry {
            Geometry::Flat { lane_dimension } => self.binding.range.global[lane_dimension],
            grouped => grouped.group_extent(self.binding.local)[0],
        };
        QUICK_SLOWDOWN * (quick.lanes / row as u64).max(1) as u32
    }

    /// `new_items` are those of the launch, for its first slice, and else 0.
    fn next_slice(&mut self, new_items: usize) -> Result<Option<Slice>, LaunchError> {
        let Some(next) = self.left.pop() else { return Ok(None) };
        let (block, queue, threads) = (&self.binding.argument_block, self.background.queue, self.threads);
        let tuner = self.ladder.tuner();
        let selection = tuner.map(|tuner| self.ladder.select(tuner, block, new_items, queue, self.options.on_compile));
        // Where the lanes turn to another dimension, quick code first ends the row that it has begun.
        let selection = selection.filter(|it| next.suits_geometry(self.shape(&it.current), self.binding.range));

        let (selection, max_units, threads) = match selection {
            Some(selection) => {
                let units = self.tuned_slice_units(&selection, next);
                (selection, units, threads)
            }
            None => {
                let quick = self.interim.clone().expect("optimised code suits all that it has left itself");
                // One core is the compiler's.
                let threads = if tuner.is_some() { threads } else { (threads - 1).max(1) };
                let units = if tuner.is_some() { u64::MAX } else { self.quick_slice_units(&quick, threads as u64) };
                self.quick_units = units;
                (Selection::only(quick), units, threads)
            }
        };
        let subrange = next.take_front(self.shape(selection.widest()), max_units, |rest| self.left.push(rest));
        Ok(Some(Slice { launch: Arc::new(self.bind(selection, subrange)?), threads, items: subrange.items() }))
    }

    /// Work-items that loop may be far dearer than those before them, so their slices start small and stay so.
    fn quick_slice_units(&self, quick: &Variant, threads: u64) -> u64 {
        let items_per_unit = self.shape(quick).items();
        let units_per_thread = match quick.loops {
            Loops::None => QUICK_ITEMS_WITHOUT_LOOPS / items_per_unit,
            _ => {
                let in_time = self.kernel.pace.items_in(QUICK_SLICE_TIME).unwrap_or(0) / threads;
                let items = in_time.min(MAX_QUICK_ITEMS_WITH_LOOPS);
                (items / items_per_unit).min(self.quick_units / threads * QUICK_SLICE_GROWTH)
            }
        };
        units_per_thread.max(1) * threads
    }

    /// While the autotuner has something to learn, a long launch stops now and then to hear from it.
    fn tuned_slice_units(&self, selection: &Selection, next: Subrange) -> u64 {
        if selection.tuner.is_none() || selection.current.loops == Loops::Polling || next.items() == u64::MAX {
            return u64::MAX;
        }
        let shape = self.shape(selection.widest());
        let items = self.kernel.pace.items_in(TUNED_SLICE_TIME).unwrap_or(next.items() / PARTS_PER_UNTIMED_SLICE);
        let units = (items / shape.items()).max(MIN_UNITS_PER_THREAD * self.threads as u64);
        if next.units(shape) / 2 < units { u64::MAX } else { units }
    }

    fn bind(&self, selection: Selection, subrange: Subrange) -> Result<Launch, LaunchError> {
        // SAFETY: all code here is for this launch's spec or a more general one, the autotuner has checked its
        // constants against this argument block, and the caller of `TieredLaunch::new` vouches for the memory.
        unsafe { Launch::bind(selection, &self.binding, subrange, self.kernel.clock) }
    }

    fn time(&self, slice: &Slice, run: &mut impl FnMut(&Slice)) {
        let quick = self.interim.as_ref().filter(|&quick| Arc::ptr_eq(quick, &slice.launch.current.variant));
        if quick.is_none() && slice.launch.tuner.is_none() && self.kernel.pace.is_known() {
            return run(slice);
        }
        let started = (self.kernel.clock.wall)();
        run(slice);
        let time = (self.kernel.clock.wall)() - started;
        self.kernel.pace.record(slice.items, time);
        if let Some(quick) = quick {
            let so_far = self.ladder.add_quick_time(time);
            if so_far >= quick.compile_time.saturating_mul(URGENCY_FACTOR) {
                self.ask_for_optimised_code(Priority::Urgent);
            } else if so_far >= QUICK_SLICE_TIME {
                self.ask_for_optimised_code(Priority::Optimised);
            }
        }
    }
}
