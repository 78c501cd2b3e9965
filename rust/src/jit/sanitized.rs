//! Gives a sanitized launch its threads, so that its findings are those of one thread that runs the units in order.
//!
//! | The kernel | Runs |
//! | --- | --- |
//! | Can neither race on global memory nor learn from an atomic there | On all threads, since no unit can tell their order |
//! | May wait for other work-items | On one thread, until that [stalls](super::stall_gate) |
//! | May hand data from group to group through atomics | On one thread, since the order can decide whether it races |
//! | Is any other | On all threads. If that finds anything, one thread *replays* it on a snapshot, and has the last word |
//!
//! The last kind runs on one thread from the start where it can have no snapshot, or that would cost more than it
//! saves.

use super::autotuner::Selection;
use super::kernel::Kernel;
use super::launch::{Launch, Slice};
use super::options::LaunchOptions;
use super::snapshot::{self, Snapshot};
use super::stall_gate::StallGate;
use super::thresholds::SNAPSHOT_PICOSECONDS_PER_BYTE;
use crate::abi::{FIRST_ARGUMENT_OBJECT, Layout, RuntimeCall, Space, UNTRACED_OBJECT};
use crate::compiler::Loops;
use crate::exec::{Binding, Subrange, Watch};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

pub struct SanitizedRun<'a> {
    pub kernel: &'a Kernel,
    pub binding: Binding<'a>,
    pub options: &'a LaunchOptions<'a>,
}

/// What a launch finds at its start.
struct Start<'a> {
    snapshot: Snapshot<'a>,
    watch: Option<Arc<Watch>>,
}

impl<'a> SanitizedRun<'a> {
    /// Hands `run` the slice, and perhaps its replay.
    ///
    /// # Safety
    /// `slice` must be all of the launch of `binding`, whose memory must be valid. Nothing else may hold its launch.
    pub unsafe fn run(self, mut slice: Slice, run: &mut dyn FnMut(&Slice)) {
        let variant = slice.launch.current.variant.clone();
        let layout = variant.code.layout();
        let probes = layout.runtime_calls.iter().filter_map(RuntimeCall::as_probe);
        let mut global_probes = probes.filter(|it| it.space == Space::Global);
        let can_tell_order = layout.uses_global_atomics_results || global_probes.clone().any(|it| it.may_race);
        if !can_tell_order || slice.threads == 1 || slice.launch.units() <= 1 {
            return run(&slice);
        }
        if variant.loops == Loops::Polling {
            return self.run_until_stalled(slice, run);
        }
        let hands_on_data = global_probes.any(|it| it.acquires);
        // SAFETY: the memory is valid by the contract.
        let start = if hands_on_data { None } else { unsafe { self.save_start(layout, slice.items) } };
        if start.is_none() {
            slice.threads = 1;
        }
        let (status, clock, items) = (&self.binding.status, self.kernel.clock, slice.items);
        let (of_earlier_parts, started) = (status.take_findings(), (clock.wall)());
        run(&slice);
        self.kernel.sanitized_pace.record(items, (clock.wall)() - started);
        // The replay needs the room of its shadow memory.
        drop(slice);

        let mut found = status.take_findings();
        if let Some(Start { snapshot, watch }) = start.filter(|_| !found.is_clean() && !status.is_stopped()) {
            let (arguments, watch, status) = (&snapshot.arguments[..], watch.as_ref(), status.clone());
            let binding = Binding { arguments, watch, status, ..self.binding };
            // SAFETY: the code serves these arguments as it does the originals, and `snapshot` outlives the launch.
            let replay =
                unsafe { Launch::bind(Selection::only(variant), &binding, Subrange::whole(binding.range), clock) };
            if let Ok(launch) = replay {
                binding.status.without_output(|| run(&Slice { launch: Arc::new(launch), threads: 1, items }));
            }
            let in_order = binding.status.take_findings();
            if !in_order.is_clean() {
                found = in_order;
            }
        }
        found.merge(of_earlier_parts);
        status.add_findings(found);
    }

    fn run_until_stalled(&self, mut slice: Slice, run: &mut dyn FnMut(&Slice)) {
        let gate = (!self.kernel.has_stalled.load(Relaxed)).then(Arc::<StallGate>::default);
        Arc::get_mut(&mut slice.launch).expect("a launch that has not run").gate = gate.clone();
        run(&slice);
        self.kernel.has_stalled.fetch_or(gate.is_some_and(|gate| gate.end()), Relaxed);
    }

    /// # Safety
    /// The arguments' memory must be readable.
    unsafe fn save_start(&self, layout: &Layout, items: u64) -> Option<Start<'a>> {
        let originals = self.binding.arguments;
        let is_written = |index| {
            layout.written_objects.iter().any(|it| [FIRST_ARGUMENT_OBJECT + index, UNTRACED_OBJECT].contains(it))
        };
        let spans = snapshot::spans(originals, is_written);
        let bytes = spans.iter().map(|span| span.len() as u64).sum::<u64>();
        let copy_time = Duration::from_nanos(bytes * SNAPSHOT_PICOSECONDS_PER_BYTE / 1000);
        let is_brief = self.kernel.sanitized_pace.items_in(copy_time).is_some_and(|meanwhile| items < meanwhile);
        if is_brief || !snapshot::is_possible(self.kernel, self.options) {
            return None;
        }
        // SAFETY: by the contract.
        let snapshot = unsafe { Snapshot::new(originals, &spans) }?;
        let copied_size = |index: usize| {
            originals[index].view().filter(|it| spans.iter().any(|span| span.contains(&it.address))).map(|it| it.size)
        };
        let watch = self.binding.watch.map(|watch| watch.for_copies(copied_size).map(Arc::new)).transpose().ok()?;
        Some(Start { snapshot, watch })
    }
}
