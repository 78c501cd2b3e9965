//! Checks the worker pool's protocol with loom, which runs each scenario in every order that its threads can take, up
//! to a number of preemptions.
//!
//! The runtime's own source files are compiled here, against a model of `sys::sync`. A lost wake-up shows as loom's
//! report of a deadlock.

#[path = "../../rust/src/runtime/job.rs"]
mod job;
#[path = "../../rust/src/runtime/pool.rs"]
mod pool;
#[path = "../../rust/src/runtime/wait.rs"]
mod wait;

mod atomic;
mod model;
mod sys {
    pub(crate) use crate::model as sync;
}

use job::{Chunks, Job};
use loom::cell::UnsafeCell;
use loom::thread::{self, JoinHandle};
use pool::{Pool, Task, TaskSource};
use std::cell::RefCell;
use std::sync::Arc;

// Loom runs all of a scenario's threads on the test's own, so they share these.
thread_local! {
    static POOL: RefCell<Option<Arc<Pool>>> = const { RefCell::new(None) };
    static WORKERS: RefCell<Vec<JoinHandle<()>>> = const { RefCell::new(Vec::new()) };
}

fn start_worker() -> bool {
    let pool = POOL.with_borrow(|pool| pool.clone().expect("a scenario is running"));
    let worker = thread::spawn(move || pool.work_while(|| !model::is_dismissed()));
    WORKERS.with_borrow_mut(|workers| workers.push(worker));
    true
}

fn check(max_workers: usize, max_preemptions: usize, scenario: fn(&Pool)) {
    let mut checker = loom::model::Builder::new();
    checker.preemption_bound.get_or_insert(max_preemptions);
    checker.check(move || {
        let pool = Arc::new(Pool::new(max_workers, start_worker));
        POOL.set(Some(pool.clone()));
        scenario(&pool);
        model::end();
        let mut started = 0;
        while let Some(worker) = WORKERS.with_borrow_mut(Vec::pop) {
            worker.join().unwrap();
            started += 1;
        }
        assert!(started <= max_workers, "{started} workers");
        POOL.take();
    });
}

/// A queue with one command.
struct Queue {
    command: std::sync::Mutex<Option<Box<dyn FnOnce() + Send>>>,
}

impl Queue {
    fn listed(pool: &Pool, command: impl FnOnce() + Send + 'static) -> Arc<Queue> {
        let queue = Arc::new(Queue { command: Some(Box::new(command) as _).into() });
        pool.list(Arc::<Queue>::downgrade(&queue));
        queue
    }
}

impl TaskSource for Queue {
    fn take_for_worker(self: Arc<Self>) -> Option<Arc<dyn Task>> {
        let is_ready = self.command.lock().unwrap().is_some();
        is_ready.then_some(self)
    }
}

impl Task for Queue {
    fn run(self: Arc<Self>, _: &dyn Fn() -> bool) {
        let command = self.command.lock().unwrap().take();
        command.expect("a command runs once")();
    }
}

/// Something that happens once, and that a thread can wait for.
#[derive(Clone, Default)]
struct Signal(Arc<(loom::sync::Mutex<bool>, loom::sync::Condvar)>);

impl Signal {
    fn raise(&self) {
        *self.0.0.lock().unwrap() = true;
        self.0.1.notify_all();
    }

    fn raiser(&self) -> impl FnOnce() + Send + 'static {
        let signal = self.clone();
        move || signal.raise()
    }

    fn wait(&self) {
        let mut is_raised = self.0.0.lock().unwrap();
        while !*is_raised {
            is_raised = self.0.1.wait(is_raised).unwrap();
        }
    }
}

fn run_command(pool: &Pool, hurries: bool) {
    let has_run = Signal::default();
    let _queue = Queue::listed(pool, has_run.raiser());
    if hurries {
        pool.hurry();
    }
    has_run.wait();
}

/// The later ones find the worker in each of its states.
#[test]
fn a_listed_command_runs_though_nobody_hurries() {
    check(1, 3, |pool| (0..2).for_each(|_| run_command(pool, false)));
    check(2, 2, |pool| (0..2).for_each(|_| run_command(pool, false)));
}

#[test]
fn hurrying_leaves_the_count_of_searching_workers_right() {
    check(1, 3, |pool| [true, true, false].into_iter().for_each(|hurries| run_command(pool, hurries)));
}

#[test]
fn a_command_runs_after_a_queue_that_its_caller_has_served() {
    check(1, 4, |pool| {
        let served = Arc::new(Queue { command: None.into() });
        pool.list(Arc::<Queue>::downgrade(&served));
        run_command(pool, false);
    });
}

#[test]
fn a_busy_worker_holds_up_no_other_queue() {
    check(2, 2, |pool| {
        let second = Signal::default();
        let waiter = second.clone();
        let _queues = [Queue::listed(pool, move || waiter.wait()), Queue::listed(pool, second.raiser())];
        second.wait();
    });
}

/// Loom fails an access to one of these that is not ordered after the last write.
struct Counters(Vec<UnsafeCell<u32>>);

// SAFETY: loom checks each access, and runs one thread at a time.
unsafe impl Sync for Counters {}

fn run_counting_job(pool: &Pool, units: u64, threads: usize, helpers_take_chunks: bool) {
    let runs = Arc::new(Counters((0..units).map(|_| UnsafeCell::new(0)).collect()));
    let counters = runs.clone();
    // SAFETY: as for `Sync`.
    let count = move |unit: u64| counters.0[unit as usize].with_mut(|count| unsafe { *count += 1 });
    let count = move |chunks: Chunks| chunks.flatten().for_each(&count);
    let own = count.clone();
    let help = move |chunks: Chunks| _ = helpers_take_chunks.then(|| count(chunks));
    pool.run_job(Job::new(0..units, threads, 1, help), own);
    // SAFETY: as for `Sync`.
    assert!(runs.0.iter().all(|count| count.with(|count| unsafe { *count }) == 1));
}

#[test]
fn each_unit_has_run_once_when_the_owner_goes_on() {
    check(1, 4, |pool| run_counting_job(pool, 3, 2, true));
    check(2, 2, |pool| run_counting_job(pool, 3, 3, true));
}

#[test]
fn a_job_ends_though_its_helper_takes_nothing() {
    check(1, 4, |pool| run_counting_job(pool, 2, 2, false));
}

/// The owner waits for its helper here, so the job can't end unless the worker hears of it.
#[test]
fn an_idle_worker_helps_with_a_job() {
    check(1, 3, |pool| {
        run_command(pool, false);
        let has_helper = Signal::default();
        let helper = has_helper.clone();
        pool.run_job(Job::new(0..2, 2, 1, move |_| helper.raise()), |chunks| {
            has_helper.wait();
            assert!(pool.has_jobs());
            chunks.for_each(drop);
        });
        assert!(!pool.has_jobs());
    });
}
