//! One command's units of work, shared between threads by work stealing.
//!
//! Each thread takes a participant slot, which comes with a contiguous part of the units. It claims shrinking chunks of
//! its own part and then of the others', so threads rarely touch the same counter, and a slot that stays empty costs
//! nothing. The owner has slot 0, and goes on only when every unit has run. A helper may leave without claiming any, as
//! it does when it finds no memory.

#![forbid(unsafe_code)]

use super::wait::wait_until;
use crate::sys::sync::atomic::Ordering::{Relaxed, SeqCst};
use crate::sys::sync::atomic::{AtomicU64, AtomicUsize};
use crate::sys::sync::{Condvar, Mutex};
use std::any::Any;
use std::iter::from_fn;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

const OWNER_SLOT: usize = 0;
/// A chunk is what is left of its part divided by this, so that the last chunks are small and threads end together.
const CHUNK_DIVISOR: u64 = 4;

/// The units that one thread is to run. They count as run once the body has taken them all, and returned.
pub type Chunks<'a> = &'a mut dyn Iterator<Item = Range<u64>>;

pub struct Job {
    help: Box<dyn Fn(Chunks) + Send + Sync>,
    /// The smallest chunk.
    grain: u64,
    /// One for each participant slot.
    parts: Box<[Part]>,
    next_slot: AtomicUsize,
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
    /// For up to `threads` threads, the owner among them. Each helper calls `help`, which takes all its chunks or none.
    pub fn new(units: Range<u64>, threads: usize, grain: u64, help: impl Fn(Chunks) + Send + Sync + 'static) -> Job {
        let (first, units) = (units.start, units.end - units.start);
        let slots = units.min(threads as u64);
        let border = |slot: u64| first + (u128::from(units) * u128::from(slot) / u128::from(slots)) as u64;
        Job {
            help: Box::new(help),
            grain,
            parts: (0..slots).map(|slot| Part { next: AtomicU64::new(border(slot)), end: border(slot + 1) }).collect(),
            next_slot: AtomicUsize::new(OWNER_SLOT + 1),
            unfinished: AtomicU64::new(units),
            busy_nanoseconds: AtomicU64::new(0),
            panic: Mutex::new(None),
            finished: Condvar::default(),
        }
    }

    pub fn free_slots(&self) -> usize {
        self.parts.len().saturating_sub(self.next_slot.load(SeqCst))
    }

    pub fn take_slot(&self) -> Option<usize> {
        (self.free_slots() > 0).then(|| self.next_slot.fetch_add(1, SeqCst)).filter(|&slot| slot < self.parts.len())
    }

    pub fn work_as_helper(&self, slot: usize) {
        self.work(slot, &self.help);
    }

    /// `body` must take all its chunks.
    pub fn work_as_owner(&self, body: impl FnOnce(Chunks)) {
        self.work(OWNER_SLOT, body);
    }

    /// Has the owner wait for the helpers' last chunks. Returns the sum of the threads' busy times, or raises a panic
    /// of any of them.
    pub fn join(&self) -> Duration {
        wait_until(&self.panic, &self.finished, || self.unfinished.load(SeqCst) == 0);
        if let Some(payload) = self.panic.lock().take() {
            panic::resume_unwind(payload);
        }
        Duration::from_nanos(self.busy_nanoseconds.load(Relaxed))
    }

    /// Offers `body` chunks until all are claimed. No thread takes a slot after that.
    fn work(&self, slot: usize, body: impl FnOnce(Chunks)) {
        let (start, mut done) = (Instant::now(), 0);
        let (before, from_own) = self.parts.split_at(slot);
        let claims = from_own.iter().chain(before).flat_map(|part| from_fn(|| part.claim(self.grain)));
        let mut chunks = claims.inspect(|chunk| done += chunk.end - chunk.start);
        if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| body(&mut chunks))) {
            *self.panic.lock() = Some(payload);
            // What a panic has left must not keep the owner waiting.
            chunks.for_each(drop);
        }
        self.next_slot.store(self.parts.len(), SeqCst);
        self.busy_nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        if self.unfinished.fetch_sub(done, SeqCst) == done && slot != OWNER_SLOT {
            drop(self.panic.lock());
            self.finished.notify_one();
        }
    }
}

impl Part {
    fn claim(&self, grain: u64) -> Option<Range<u64>> {
        let end_from = |start: u64| start + ((self.end - start) / CHUNK_DIVISOR).max(grain).min(self.end - start);
        let start =
            self.next.fetch_update(Relaxed, Relaxed, |start| (start < self.end).then(|| end_from(start))).ok()?;
        Some(start..end_from(start))
    }
}
