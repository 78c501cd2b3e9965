//! Decides whether, and in what chunks, a command's units are shared between threads.

#![forbid(unsafe_code)]

use super::job::{Chunks, Job};
use super::workers::POOL;
use crate::sys::clock::picoseconds;
use std::iter::once;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Work shorter than this is over before another thread can help.
const MIN_SHARED_TIME: Duration = Duration::from_micros(8);
/// A chunk this long hides the cost of claiming it.
const MIN_CHUNK_TIME: Duration = Duration::from_micros(2);
/// Keeps the threads balanced when the arguments have made the units dearer than last time.
const MIN_CHUNKS_PER_THREAD: u64 = 8;
/// A launch that is expected to be quick times one part in this many first.
const PARTS_PER_SAMPLE: u64 = 8;

/// What one unit of a kernel cost at its last launch, in picoseconds. 0 is unknown.
#[derive(Default)]
pub struct UnitCost(AtomicU64);

impl UnitCost {
    /// Runs `0..units`, alone if that was quick last time and starts quickly now. This thread calls `own`, which must
    /// take all its chunks. The others call `help`, which takes all or none.
    pub fn run(
        &self,
        units: u64,
        threads: usize,
        mut own: impl FnMut(Chunks),
        help: impl Fn(Chunks) + Send + Sync + 'static,
    ) {
        if units <= 1 || threads == 1 {
            return own(&mut once(0..units));
        }
        let cost = self.0.load(Relaxed);
        let busy = if cost == 0 || cost.saturating_mul(units) > picoseconds(MIN_SHARED_TIME) {
            let max_grain = units / (MIN_CHUNKS_PER_THREAD * threads as u64);
            let grain = picoseconds(MIN_CHUNK_TIME).checked_div(cost).unwrap_or(1).min(max_grain);
            POOL.run_job(Job::new(0..units, threads, grain.max(1), help), own)
        } else {
            let (start, sample) = (Instant::now(), units.div_ceil(PARTS_PER_SAMPLE));
            own(&mut once(0..sample));
            let sampled = start.elapsed();
            if sampled > MIN_SHARED_TIME / 2 {
                sampled + POOL.run_job(Job::new(sample..units, threads, 1, help), own)
            } else {
                own(&mut once(sample..units));
                start.elapsed()
            }
        };
        self.0.store((picoseconds(busy) / units).max(1), Relaxed);
    }
}

/// Runs `0..units` on up to `threads` threads, in chunks of at least `grain`.
pub fn share(units: u64, threads: usize, grain: u64, body: impl Fn(Chunks) + Send + Sync + 'static) {
    let body = Arc::new(body);
    let shared = body.clone();
    POOL.run_job(Job::new(0..units, threads, grain, move |chunks| shared(chunks)), &*body);
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::panic;
    use std::sync::atomic::AtomicUsize;

    #[test]
    fn every_unit_runs_once_whatever_the_cost() {
        for (units, threads, cost) in [(1, 4, 0), (2, 8, 1), (1000, 3, 0), (1000, 3, 1), (4099, 64, 50_000)] {
            let runs: Arc<[AtomicUsize]> = (0..units).map(|_| AtomicUsize::new(0)).collect();
            let counters = runs.clone();
            let count = move |chunks: Chunks| {
                chunks.flatten().for_each(|unit| _ = counters[unit as usize].fetch_add(1, Relaxed));
            };
            UnitCost(AtomicU64::new(cost)).run(units, threads, count.clone(), count);
            assert!(runs.iter().all(|count| count.load(Relaxed) == 1), "{units} units on {threads} threads");
        }
    }

    #[test]
    fn a_panic_in_any_chunk_reaches_the_owner() {
        let payload = panic::catch_unwind(|| {
            share(100, 4, 1, |chunks| assert!(chunks.flatten().all(|unit| unit != 99), "last unit"))
        });
        assert_eq!(crate::sys::thread::panic_message(&*payload.unwrap_err()), "last unit");
    }
}
