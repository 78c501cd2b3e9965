//! All that one thread does for a launch: it may privatize the reductions, runs its chunks of units, and merges.

#![forbid(unsafe_code)]

use super::launch::Launch;
use super::privatized::PrivatizedCopies;
use super::running;
use super::scratch::Scratch;
use crate::abi::Reduction;
use std::ops::Range;
use std::time::{Duration, Instant};

/// Each work-item is sure to take this long.
const MIN_PICOSECONDS_PER_ITEM: u64 = 250;
/// One part in this many of the first chunk is timed, to see whether large privatized copies pay.
const PARTS_PER_SAMPLE: u32 = 16;

/// The memory in which one thread runs units.
pub struct Workspace<'a> {
    scratch: &'a mut Scratch,
    copies: PrivatizedCopies<'a>,
}

impl Workspace<'_> {
    /// Runs some of `0..launch.units()`, whatever this thread's stack size and floating-point mode.
    pub fn run(&mut self, launch: &Launch, units: Range<u64>) {
        running::run(launch, units, self.scratch, &mut self.copies);
    }
}

/// Hands each of `chunks`, the longest first, to `run`, which is to call [`Workspace::run`]. Updates to the reductions
/// that `may_privatize` accepts may reach their buffers only at the end.
pub fn run_on_this_thread(
    launch: &Launch,
    scratch: &mut Scratch,
    chunks: &mut dyn Iterator<Item = Range<u64>>,
    may_privatize: impl Fn(&Reduction) -> bool,
    mut run: impl FnMut(&mut Workspace, Range<u64>),
) {
    let mut chunks = chunks.filter(|chunk| !chunk.is_empty());
    let Some(mut first) = chunks.next() else { return };
    let mut workspace = Workspace { scratch, copies: PrivatizedCopies::none(launch) };

    if launch.layout().reductions.iter().any(&may_privatize) {
        let units = first.end - first.start;
        let picoseconds = units.saturating_mul(launch.shape.items() * MIN_PICOSECONDS_PER_ITEM);
        workspace.copies = PrivatizedCopies::new(launch, &may_privatize, Duration::from_nanos(picoseconds / 1000));
        if workspace.copies.is_empty() && units >= PARTS_PER_SAMPLE.into() {
            let (started, sample) = (Instant::now(), units / u64::from(PARTS_PER_SAMPLE));
            run(&mut workspace, first.start..first.start + sample);
            first.start += sample;
            workspace.copies = PrivatizedCopies::new(launch, &may_privatize, PARTS_PER_SAMPLE * started.elapsed());
        }
    }
    let fraction = first.start as f64 / launch.units() as f64;
    std::iter::once(first).chain(chunks).for_each(|chunk| run(&mut workspace, chunk));
    workspace.copies.merge(fraction);
}
