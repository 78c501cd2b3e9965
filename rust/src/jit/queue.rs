//! The compile queue: decides which background work runs when, each job on a thread of its own.
//!
//! Nothing depends on the queue for progress: whoever needs a job's result runs the job itself. So a job is held only
//! weakly, and one that nobody wants any more never starts.
//!
//! Invariant: whenever the state is unlocked, no waiting job is allowed to start.

#![forbid(unsafe_code)]

use super::options::CompileObserver;
use super::thresholds::{EXTRA_URGENT_THREADS, IDLE_POLL_INTERVAL, MAX_SPECULATIVE_JOBS};
use crate::sys::sync::Mutex;
use std::sync::{Arc, Weak};

pub(super) trait Job: Send + Sync {
    /// Whether some thread is running it, or has.
    fn has_begun(&self) -> bool;
    /// Says whether it succeeded.
    fn run(&self) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Priority {
    /// First code that no launch has asked for yet. It gets only idle cores.
    Speculative,
    /// Code that may beat optimised code.
    Candidate,
    /// Code to replace quick code.
    Optimised,
    /// The same, where launches have spent long on the quick code.
    Urgent,
}

/// The whole life of one background thread.
pub type Task = Box<dyn FnOnce() + Send>;

/// What the queue needs of the process. Tests run its tasks by hand.
pub trait CompileThreads: Send + Sync {
    /// Has `task` run later, and says whether it could.
    fn start(&self, task: Task) -> bool;
    fn has_idle_core(&self) -> bool;
}

pub struct CompileQueue {
    threads: Arc<dyn CompileThreads>,
    cores: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The oldest first.
    waiting: Vec<Entry>,
    started: Vec<Entry>,
}

#[derive(Clone)]
struct Entry {
    job: Weak<dyn Job>,
    priority: Priority,
    observer: Option<Arc<dyn CompileObserver>>,
}

impl CompileQueue {
    pub fn new(cores: usize, threads: Arc<dyn CompileThreads>) -> Arc<CompileQueue> {
        Arc::new(CompileQueue { threads, cores, state: Mutex::default() })
    }

    /// Has `job` run with at least this priority. Asking again does no harm, and is how a forked child, whose queue
    /// starts empty, gets what its parent had asked for.
    pub(super) fn submit(
        self: &Arc<Self>,
        job: &Arc<impl Job + 'static>,
        priority: Priority,
        observer: Option<&Arc<dyn CompileObserver>>,
    ) {
        if job.has_begun() || (priority == Priority::Speculative && self.cores == 1) {
            return;
        }
        let (job, mut state) = (Arc::downgrade(job) as Weak<dyn Job>, self.state.lock());
        let is_this = |entry: &Entry| entry.job.ptr_eq(&job);
        if state.started.iter().any(is_this) {
            return;
        }
        state.waiting.retain(|entry| entry.job.strong_count() > 0);
        if let Some(entry) = state.waiting.iter_mut().find(|entry| is_this(entry)) {
            entry.priority = entry.priority.max(priority);
        } else if priority > Priority::Speculative || state.waiting.len() < MAX_SPECULATIVE_JOBS {
            state.waiting.push(Entry { job, priority, observer: observer.cloned() });
        }
        self.start_allowed(&mut state);
    }

    fn start_allowed(self: &Arc<Self>, state: &mut State) {
        while let Some((index, _)) = state.waiting.iter().enumerate().rev().max_by_key(|(_, entry)| entry.priority)
            && self.allows(state.waiting[index].priority, &state.started)
        {
            let entry = state.waiting.remove(index);
            let (queue, own) = (self.clone(), entry.clone());
            if entry.job.strong_count() > 0 && self.threads.start(Box::new(move || queue.run(own))) {
                state.started.push(entry);
            }
        }
    }

    /// Speculative jobs hold up no others. They are short, and the application often waits for one, so its core is
    /// free.
    fn allows(&self, priority: Priority, started: &[Entry]) -> bool {
        let asked_for = started.iter().filter(|entry| entry.priority > Priority::Speculative).count();
        // One core is left to the application.
        let max_threads = (self.cores - 1).max(1);
        match priority {
            Priority::Speculative => started.len() < max_threads,
            Priority::Candidate | Priority::Optimised => asked_for < max_threads,
            Priority::Urgent => asked_for < max_threads + EXTRA_URGENT_THREADS,
        }
    }

    fn run(self: Arc<Self>, entry: Entry) {
        let wanted = || entry.job.upgrade().filter(|job| !job.has_begun());
        // It sleeps first, since a launch that follows at once knows better what code it needs.
        let mut may_start = entry.priority > Priority::Speculative;
        while !may_start && wanted().is_some() {
            std::thread::sleep(IDLE_POLL_INTERVAL);
            may_start = self.threads.has_idle_core();
        }
        if let Some(job) = wanted() {
            entry.observer.iter().for_each(|observer| observer.began(true));
            let succeeded = job.run();
            entry.observer.iter().for_each(|observer| observer.ended(succeeded));
        }
        let mut state = self.state.lock();
        state.started.retain(|other| !other.job.ptr_eq(&entry.job));
        self.start_allowed(&mut state);
    }
}

/// Threads that run only when they are told to, on the caller's own. They make tests repeatable.
#[derive(Default)]
pub struct ManualThreads(Mutex<Vec<Task>>);

impl ManualThreads {
    pub fn pending(&self) -> usize {
        self.0.lock().len()
    }

    /// Runs the tasks that have been started, and those that they start. Returns how many.
    pub fn run_all(&self) -> usize {
        let next = || Some(self.0.lock()).filter(|tasks| !tasks.is_empty()).map(|mut tasks| tasks.remove(0));
        std::iter::from_fn(next).map(|task| task()).count()
    }
}

impl CompileThreads for ManualThreads {
    fn start(&self, task: Task) -> bool {
        self.0.lock().push(task);
        true
    }

    fn has_idle_core(&self) -> bool {
        true
    }
}
