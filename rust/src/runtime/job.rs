//! One command's units of work, shared between threads.
//!
//! Each thread takes a seat, which comes with a contiguous part of the units. It claims shrinking chunks of its
//! own part and then of the others', so threads rarely touch the same counter, and a seat that stays empty costs
//! nothing. The owner has seat 0, and returns only when every unit has run. A helper may leave without claiming any,
//! as it does when it finds no memory.

use super::pool;
use crate::sys::sync::{Condvar, Mutex};
use std::any::Any;
use std::iter::{from_fn, once};
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

/// Work shorter than this is over before another thread can help.
const WORTH_SHARING: Duration = Duration::from_micros(8);
/// A chunk this long hides the cost of claiming it.
const SHORTEST_CHUNK: Duration = Duration::from_micros(2);

/// The units that one thread is to run. They count as run once the body has taken them all, and returned.
pub type Chunks<'a> = &'a mut dyn Iterator<Item = Range<u64>>;

/// What one unit of a kernel cost at its last launch, in picoseconds. 0 is unknown.
#[derive(Default)]
pub struct Pace(AtomicU64);

impl Pace {
    /// Runs `0..units`, alone if that was quick last time and starts quickly now. See [`share_with_helpers`].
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
        let pace = self.0.load(Relaxed);
        let busy = if pace == 0 || pace.saturating_mul(units) > picoseconds(WORTH_SHARING) {
            // The cap keeps the threads balanced when the arguments have made the units dearer.
            let grain = picoseconds(SHORTEST_CHUNK).checked_div(pace).unwrap_or(1).min(units / (8 * threads as u64));
            share_with_helpers(0..units, threads, grain.max(1), own, help)
        } else {
            let (start, sample) = (Instant::now(), units.div_ceil(8));
            own(&mut once(0..sample));
            let sampled = start.elapsed();
            if sampled > WORTH_SHARING / 2 {
                sampled + share_with_helpers(sample..units, threads, 1, own, help)
            } else {
                own(&mut once(sample..units));
                start.elapsed()
            }
        };
        self.0.store((picoseconds(busy) / units).max(1), Relaxed);
    }
}

fn picoseconds(time: Duration) -> u64 {
    (time.as_nanos() as u64).saturating_mul(1000)
}

/// Runs `0..units` on up to `threads` threads, in chunks of at least `grain`.
pub fn share(units: u64, threads: usize, grain: u64, body: impl Fn(Chunks) + Send + Sync + 'static) {
    let body = Arc::new(body);
    let shared = body.clone();
    share_with_helpers(0..units, threads, grain, &*body, move |chunks| shared(chunks));
}

/// This thread calls `own`, which must take all its chunks. The others call `help`, which takes all or none.
/// Returns the sum of the threads' busy times.
fn share_with_helpers(
    units: Range<u64>,
    threads: usize,
    grain: u64,
    own: impl FnOnce(Chunks),
    help: impl Fn(Chunks) + Send + Sync + 'static,
) -> Duration {
    let (first, units) = (units.start, units.end - units.start);
    let seats = units.min(threads as u64);
    let border = |seat: u64| first + (u128::from(units) * u128::from(seat) / u128::from(seats)) as u64;
    let job = Arc::new(Job {
        help: Box::new(help),
        grain,
        parts: (0..seats).map(|seat| Part { next: border(seat).into(), end: border(seat + 1) }).collect(),
        next_seat: AtomicUsize::new(1),
        unfinished: units.into(),
        busy_nanoseconds: AtomicU64::new(0),
        panic: Mutex::new(None),
        finished: Condvar::default(),
    });
    pool::post(&job);
    job.work(0, own);
    pool::withdraw(&job);
    pool::wait_until(&job.panic, &job.finished, || job.unfinished.load(SeqCst) == 0);
    if let Some(payload) = job.panic.lock().take() {
        panic::resume_unwind(payload);
    }
    Duration::from_nanos(job.busy_nanoseconds.load(Relaxed))
}

pub struct Job {
    help: Box<dyn Fn(Chunks) + Send + Sync>,
    grain: u64,
    parts: Box<[Part]>,
    next_seat: AtomicUsize,
    unfinished: AtomicU64,
    busy_nanoseconds: AtomicU64,
    /// A panic of any thread, for the owner to raise. Also the lock of `finished`.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
    finished: Condvar,
}

/// Aligned to the pair of cache lines that x86 fetches together.
#[repr(align(128))]
struct Part {
    next: AtomicU64,
    end: u64,
}

impl Job {
    pub fn free_seats(&self) -> usize {
        self.parts.len().saturating_sub(self.next_seat.load(SeqCst))
    }

    pub fn take_seat(&self) -> Option<usize> {
        (self.free_seats() > 0).then(|| self.next_seat.fetch_add(1, SeqCst)).filter(|&seat| seat < self.parts.len())
    }

    pub fn help(&self, seat: usize) {
        self.work(seat, &self.help);
    }

    /// Offers `body` chunks until all are claimed. No thread takes a seat after that.
    fn work(&self, seat: usize, body: impl FnOnce(Chunks)) {
        let (start, mut done) = (Instant::now(), 0);
        let (before, from_own) = self.parts.split_at(seat);
        let claims = from_own.iter().chain(before).flat_map(|part| from_fn(|| part.claim(self.grain)));
        let mut chunks = claims.inspect(|chunk| done += chunk.end - chunk.start);
        if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| body(&mut chunks))) {
            *self.panic.lock() = Some(payload);
            // What a panic has left must not keep the owner waiting.
            chunks.for_each(drop);
        }
        self.next_seat.store(self.parts.len(), SeqCst);
        self.busy_nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        if self.unfinished.fetch_sub(done, SeqCst) == done && seat != 0 {
            drop(self.panic.lock());
            self.finished.notify_one();
        }
    }
}

impl Part {
    fn claim(&self, grain: u64) -> Option<Range<u64>> {
        let end_from = |start: u64| start + ((self.end - start) / 4).max(grain).min(self.end - start);
        let start =
            self.next.fetch_update(Relaxed, Relaxed, |start| (start < self.end).then(|| end_from(start))).ok()?;
        Some(start..end_from(start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unit_runs_once_whatever_the_pace() {
        for (units, threads, pace) in [(1, 4, 0), (2, 8, 1), (1000, 3, 0), (1000, 3, 1), (4099, 64, 50_000)] {
            let runs: Arc<[AtomicUsize]> = (0..units).map(|_| AtomicUsize::new(0)).collect();
            let counters = runs.clone();
            let count = move |chunks: Chunks| {
                chunks.flatten().for_each(|unit| _ = counters[unit as usize].fetch_add(1, Relaxed));
            };
            Pace(AtomicU64::new(pace)).run(units, threads, count.clone(), count);
            assert!(runs.iter().all(|count| count.load(Relaxed) == 1), "{units} units on {threads} threads");
        }
    }

    #[test]
    fn a_panic_in_any_chunk_reaches_the_owner() {
        let payload = panic::catch_unwind(|| {
            share(100, 4, 1, |chunks| assert!(chunks.flatten().all(|unit| unit != 99), "last unit"))
        });
        assert_eq!(crate::runtime::panic_message(&*payload.unwrap_err()), "last unit");
    }
}
