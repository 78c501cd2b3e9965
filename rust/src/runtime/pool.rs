//! The protocol by which worker threads find ready commands and help with [`Job`]s. `tests/pool` model-checks it.
//!
//! A worker is in one of four states: busy, searching (looking for work, spinning, or just woken), in a timed park, or
//! parked. Workers start when first needed.
//!
//! Most enqueues are followed at once by a blocking call that runs the command itself, so a listed queue is no reason
//! to hurry: a worker that is searching or in a timed park gets to it within [`TIMED_PARK`]. A worker that finds a
//! queue served by its caller takes another timed park. So a stream of small launches wakes nobody, and a pool with no
//! traffic uses no CPU.
//!
//! Invariant: while a queue is listed, some worker is searching or in a timed park, or all are busy.

#![forbid(unsafe_code)]

use super::job::{Chunks, Job};
use super::wait::MAX_SPIN;
use crate::sys::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use crate::sys::sync::{Condvar, Mutex, RwLock, spin_until};
use std::collections::VecDeque;
use std::mem;
use std::sync::{Arc, PoisonError, Weak};
use std::time::Duration;

const TIMED_PARK: Duration = Duration::from_micros(200);
/// How many workers one thread wakes for a job. Those wake the next, as a tree.
const FAN_OUT: usize = 2;

/// A queue, as the pool sees it.
pub trait TaskSource: Send + Sync {
    /// Answers one [`Pool::list`]. A source that has further tasks lists itself again.
    fn take_for_worker(self: Arc<Self>) -> Option<Arc<dyn Task>>;
}

/// A ready command, as the pool sees it.
pub trait Task {
    /// Runs it, and then those of its queue that become ready, while it `may_go_on`.
    fn run(self: Arc<Self>, may_go_on: &dyn Fn() -> bool);
}

pub struct Pool {
    max_workers: usize,
    /// Starts a thread that calls [`Pool::work_while`], and says whether it could.
    start_worker: fn() -> bool,
    state: Mutex<State>,
    unparked: Condvar,
    /// Mirrors `!state.queues.is_empty()`.
    has_queues: AtomicBool,
    /// The number of workers in that state.
    searching: AtomicUsize,
    jobs: RwLock<Vec<Arc<Job>>>,
    /// Advances when there is work that must not wait. A worker reads it before it searches, and parks only if it has
    /// not changed since.
    epoch: AtomicU64,
}

#[derive(Default)]
struct State {
    /// Queues that may have ready commands.
    queues: VecDeque<Weak<dyn TaskSource>>,
    started_workers: usize,
    /// One such worker is enough.
    has_timed_park: bool,
}

impl Pool {
    pub fn new(max_workers: usize, start_worker: fn() -> bool) -> Pool {
        let (state, unparked, has_queues, searching, jobs, epoch) = Default::default();
        Pool { max_workers, start_worker, state, unparked, has_queues, searching, jobs, epoch }
    }

    /// Has a worker call [`TaskSource::take_for_worker`] soon.
    pub fn list(&self, queue: Weak<dyn TaskSource>) {
        let mut state = self.state.lock();
        state.queues.push_back(queue);
        self.has_queues.store(true, SeqCst);
        self.restore_invariant(&mut state);
    }

    /// Has a worker look at the listed queues now.
    pub fn hurry(&self) {
        if self.has_queues.load(SeqCst) {
            self.epoch.fetch_add(1, SeqCst);
            if self.searching.load(SeqCst) == 0 {
                self.wake_one(&mut self.state.lock());
            }
        }
    }

    /// Takes part in `job` with `own`, while idle workers help. Returns the sum of the threads' busy times, once every
    /// unit has run.
    pub fn run_job(&self, job: Job, own: impl FnOnce(Chunks)) -> Duration {
        let (job, jobs) = (Arc::new(job), || self.jobs.write().unwrap_or_else(PoisonError::into_inner));
        jobs().push(job.clone());
        self.epoch.fetch_add(1, SeqCst);
        self.wake_helpers(&job);
        job.work_as_owner(own);
        jobs().retain(|other| !Arc::ptr_eq(other, &job));
        job.join()
    }

    /// Whether some command is being shared between threads just now.
    pub fn has_jobs(&self) -> bool {
        !self.jobs.read().unwrap_or_else(PoisonError::into_inner).is_empty()
    }

    /// A worker's life, which starts in the state of searching.
    pub fn work_while(&self, goes_on: impl Fn() -> bool) {
        let (mut may_spin, mut saw_traffic) = (true, false);
        while goes_on() {
            let epoch = self.epoch.load(SeqCst);
            if let Some(task) = self.find_task(&mut saw_traffic) {
                // Following one queue for ever would starve the others.
                self.while_busy(|| task.run(&|| !self.has_queues.load(SeqCst)));
                may_spin = true;
            } else if let Some((job, slot)) = self.find_slot() {
                self.while_busy(|| {
                    self.wake_helpers(&job);
                    job.work_as_helper(slot);
                });
                may_spin = true;
            } else if mem::take(&mut may_spin) && self.searching.load(SeqCst) < self.max_workers {
                // One CPU is left to the application's thread.
                spin_until(MAX_SPIN, || self.epoch.load(SeqCst) != epoch);
            } else {
                may_spin = self.park(epoch, mem::take(&mut saw_traffic));
            }
        }
    }

    fn wake_helpers(&self, job: &Job) {
        // A worker takes its slot before it stops searching. Read in the other order, it could seem to have done the
        // second and not the first, and a worker too many would be woken.
        let searching = self.searching.load(SeqCst);
        for _ in 0..job.free_slots().saturating_sub(searching).min(FAN_OUT) {
            self.wake_one(&mut self.state.lock());
        }
    }

    fn restore_invariant(&self, state: &mut State) {
        if !state.queues.is_empty() && !state.has_timed_park && self.searching.load(SeqCst) == 0 {
            self.wake_one(state);
        }
    }

    /// The worker counts as searching from now, so that nobody wakes a second one for the same reason.
    fn wake_one(&self, state: &mut State) {
        self.searching.fetch_add(1, SeqCst);
        if self.unparked.notify_one() {
            return;
        }
        if state.started_workers < self.max_workers && (self.start_worker)() {
            state.started_workers += 1;
        } else {
            self.searching.fetch_sub(1, SeqCst);
        }
    }

    fn find_task(&self, saw_traffic: &mut bool) -> Option<Arc<dyn Task>> {
        while self.has_queues.load(SeqCst) {
            let mut state = self.state.lock();
            let queue = state.queues.pop_front()?;
            self.has_queues.store(!state.queues.is_empty(), SeqCst);
            drop(state);
            *saw_traffic = true;
            if let Some(task) = queue.upgrade().and_then(TaskSource::take_for_worker) {
                return Some(task);
            }
        }
        None
    }

    fn find_slot(&self) -> Option<(Arc<Job>, usize)> {
        let jobs = self.jobs.read().unwrap_or_else(PoisonError::into_inner);
        jobs.iter().find_map(|job| job.take_slot().map(|slot| (job.clone(), slot)))
    }

    fn while_busy(&self, work: impl FnOnce()) {
        self.searching.fetch_sub(1, SeqCst);
        // Whoever listed a queue just now may have counted on this worker.
        if self.has_queues.load(SeqCst) {
            self.restore_invariant(&mut self.state.lock());
        }
        work();
        self.searching.fetch_add(1, SeqCst);
    }

    /// Parks, unless work has come since `epoch`. Says whether another thread ended the park.
    fn park(&self, epoch: u64, expects_traffic: bool) -> bool {
        let mut state = self.state.lock();
        self.searching.fetch_sub(1, SeqCst);
        let is_woken = if !state.queues.is_empty() || self.epoch.load(SeqCst) != epoch {
            false
        } else if expects_traffic && !state.has_timed_park {
            state.has_timed_park = true;
            let is_woken = self.unparked.wait(&mut state, Some(TIMED_PARK));
            state.has_timed_park = false;
            is_woken
        } else {
            self.unparked.wait(&mut state, None)
        };
        // A thread that wakes this one has counted it already.
        if !is_woken {
            self.searching.fetch_add(1, SeqCst);
        }
        is_woken
    }
}
