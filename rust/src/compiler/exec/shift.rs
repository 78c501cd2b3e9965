//! All that one thread does for a launch.

use super::subtotals::Subtotals;
use super::trial::Trial;
use super::{Launch, Scratch};
use std::ops::Range;
use std::time::{Duration, Instant};

/// Each work-item is sure to take this long.
const PICOSECONDS_PER_ITEM: u64 = 250;
/// One part in this many of the first chunk shows whether large subtotals pay.
const PARTS_PER_SAMPLE: u32 = 16;

pub fn work(launch: &Launch, scratch: &mut Scratch, chunks: &mut dyn Iterator<Item = Range<u64>>) {
    let mut chunks = chunks.inspect(|chunk| assert!(chunk.end <= launch.units(), "units of this launch"));
    let Some(mut first) = chunks.find(|chunk| !chunk.is_empty()) else { return };
    let (mut trial, mut subtotals) = (Trial::new(launch), Subtotals::default());

    if launch.accumulators().next().is_some() {
        let units = first.end - first.start;
        let picoseconds = units.saturating_mul(launch.items_per_unit() * PICOSECONDS_PER_ITEM);
        let least = Duration::from_nanos(picoseconds / 1000);
        subtotals = Subtotals::new(launch, least);
        if subtotals.is_empty() && units >= PARTS_PER_SAMPLE.into() {
            let (started, sample) = (Instant::now(), units / u64::from(PARTS_PER_SAMPLE));
            trial.run(first.start..first.start + sample, scratch, &mut subtotals);
            first.start += sample;
            subtotals = Subtotals::new(launch, PARTS_PER_SAMPLE * started.elapsed());
        }
    }
    let fraction = first.start as f64 / launch.units() as f64;
    std::iter::once(first).chain(chunks).for_each(|chunk| trial.run(chunk, scratch, &mut subtotals));
    subtotals.hand_in(launch, fraction);
    trial.finish();
}
