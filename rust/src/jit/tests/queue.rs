//! The order in which the compile queue runs jobs, and on how many threads.

#![forbid(unsafe_code)]

use crate::jit::queue::Priority::{self, *};
use crate::jit::queue::{CompileQueue, CompileThreads, Job, ManualThreads, Task};
use crate::jit::thresholds::{EXTRA_URGENT_THREADS, MAX_SPECULATIVE_JOBS};
use crate::sys::sync::Mutex;
use std::sync::Arc;

type Journal = Arc<Mutex<Vec<&'static str>>>;

struct Named(&'static str, Journal);

impl Job for Named {
    fn has_begun(&self) -> bool {
        self.1.lock().contains(&self.0)
    }

    fn run(&self) -> bool {
        self.1.lock().push(self.0);
        true
    }
}

struct Bench {
    threads: Arc<ManualThreads>,
    queue: Arc<CompileQueue>,
    journal: Journal,
}

impl Bench {
    fn new(cores: usize) -> Bench {
        let threads = Arc::new(ManualThreads::default());
        Bench { queue: CompileQueue::new(cores, threads.clone()), threads, journal: Journal::default() }
    }

    fn submit(&self, name: &'static str, priority: Priority) -> Arc<Named> {
        let job = Arc::new(Named(name, self.journal.clone()));
        self.queue.submit(&job, priority, None);
        job
    }

    fn finish(&self) -> Vec<&'static str> {
        self.threads.run_all();
        self.journal.lock().clone()
    }
}

#[test]
fn jobs_run_by_priority_and_then_by_age() {
    let bench = Bench::new(2);
    let jobs = [("a", Candidate), ("b", Speculative), ("c", Candidate), ("d", Optimised), ("e", Optimised)];
    let _jobs = jobs.map(|(name, priority)| bench.submit(name, priority));
    assert_eq!(bench.finish(), ["a", "d", "e", "c", "b"]);
}

#[test]
fn one_core_is_left_to_the_application_unless_a_job_is_urgent() {
    for (cores, priority, threads) in
        [(1, Optimised, 1), (2, Speculative, 1), (4, Candidate, 3), (2, Urgent, 1 + EXTRA_URGENT_THREADS)]
    {
        let bench = Bench::new(cores);
        let _jobs = ["a", "b", "c", "d", "e"].map(|name| bench.submit(name, priority));
        assert_eq!((bench.threads.pending(), bench.finish().len()), (threads, 5), "{cores} cores, {priority:?}");
    }
}

#[test]
fn a_speculative_job_holds_up_no_other() {
    let bench = Bench::new(2);
    let _jobs = [bench.submit("a", Speculative), bench.submit("b", Optimised)];
    assert_eq!(bench.threads.pending(), 2);
}

#[test]
fn asking_again_only_raises_the_priority() {
    let bench = Bench::new(2);
    let [first, second] = ["a", "b"].map(|name| bench.submit(name, Optimised));
    bench.queue.submit(&first, Urgent, None);
    bench.queue.submit(&second, Candidate, None);
    assert_eq!(bench.threads.pending(), 1);
    bench.queue.submit(&second, Urgent, None);
    assert_eq!((bench.threads.pending(), bench.finish()), (2, vec!["a", "b"]));
    bench.queue.submit(&second, Urgent, None);
    assert_eq!(bench.threads.pending(), 0);
}

#[test]
fn a_job_that_is_dropped_or_run_elsewhere_is_skipped() {
    let bench = Bench::new(2);
    let [started, waiting, taken, _kept] = ["a", "b", "c", "d"].map(|name| bench.submit(name, Optimised));
    drop((started, waiting));
    taken.run();
    assert_eq!(bench.finish(), ["c", "d"]);
}

#[test]
fn speculation_is_bounded_and_needs_a_second_core() {
    for (cores, expected) in [(1, 0), (2, 1 + MAX_SPECULATIVE_JOBS)] {
        let bench = Bench::new(cores);
        let _jobs: Vec<_> = (0..2 * MAX_SPECULATIVE_JOBS).map(|_| bench.submit("a", Speculative)).collect();
        assert_eq!(bench.threads.run_all(), expected);
    }
}

#[test]
fn only_a_speculative_job_waits_for_an_idle_core() {
    struct BusyTwice(ManualThreads, Journal);
    impl CompileThreads for BusyTwice {
        fn start(&self, task: Task) -> bool {
            self.0.start(task)
        }

        fn has_idle_core(&self) -> bool {
            let mut journal = self.1.lock();
            journal.push("looked");
            journal.len() > 2
        }
    }
    for (priority, expected) in [(Speculative, &["looked", "looked", "looked", "a"][..]), (Candidate, &["a"])] {
        let threads = Arc::new(BusyTwice(ManualThreads::default(), Journal::default()));
        let job = Arc::new(Named("a", threads.1.clone()));
        CompileQueue::new(2, threads.clone()).submit(&job, priority, None);
        threads.0.run_all();
        assert_eq!(*threads.1.lock(), expected);
    }
}
