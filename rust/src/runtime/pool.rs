//! The worker threads, which run ready commands and help with [`Job`]s. They start when first needed.
//!
//! A worker is busy, alert (looking for work, spinning, or just woken), napping or asleep. Most enqueues are
//! followed at once by a blocking call that runs the command itself, so a listed queue is no reason to hurry: an
//! alert or napping worker gets to it within one [`NAP`]. A worker that finds a queue served by its caller naps
//! again, so a stream of small launches wakes nobody, and a pool with no traffic uses no CPU.
//!
//! Invariant: while a queue is listed, some worker is alert or napping, or all are busy.

use super::job::Job;
use super::{Event, Queue, callbacks};
use crate::settings;
use crate::sys::fork::PerProcess;
use crate::sys::sync::{Condvar, Mutex};
use std::collections::VecDeque;
use std::mem;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, PoisonError, RwLock, Weak};
use std::time::{Duration, Instant};

const SPIN: Duration = Duration::from_micros(100);
const NAP: Duration = Duration::from_micros(200);
/// How many workers one thread wakes for a job. Those wake the next, as a tree.
const FAN_OUT: usize = 2;

#[derive(Default)]
struct Roster {
    /// Queues that may have ready commands.
    queues: VecDeque<Weak<Queue>>,
    started: usize,
    napping: usize,
}

#[derive(Default)]
struct Pool {
    roster: Mutex<Roster>,
    wake: Condvar,
    /// Mirrors `!roster.queues.is_empty()`.
    has_queues: AtomicBool,
    alert: AtomicUsize,
    jobs: RwLock<Vec<Arc<Job>>>,
    /// Changes when spinning workers should look for work at once.
    news: AtomicU64,
}

static POOL: PerProcess<Pool> = PerProcess::new(Pool::default);

/// Has a worker call [`Queue::take_for_worker`] soon.
pub fn list(queue: &Arc<Queue>) {
    let mut roster = POOL.roster.lock();
    roster.queues.push_back(Arc::downgrade(queue));
    POOL.has_queues.store(true, SeqCst);
    roster.keep_watch();
}

/// Has a worker look at the listed queues now.
pub fn hurry() {
    if POOL.has_queues.load(SeqCst) {
        POOL.news.fetch_add(1, SeqCst);
        if POOL.alert.load(SeqCst) == 0 {
            POOL.roster.lock().wake_one();
        }
    }
}

pub fn post(job: &Arc<Job>) {
    POOL.jobs.write().unwrap_or_else(PoisonError::into_inner).push(job.clone());
    POOL.news.fetch_add(1, SeqCst);
    recruit(job);
}

pub fn withdraw(job: &Arc<Job>) {
    POOL.jobs.write().unwrap_or_else(PoisonError::into_inner).retain(|other| !Arc::ptr_eq(other, job));
}

/// Spins briefly, then sleeps. Whoever makes `done` true must then pass through `lock` and notify `changed`.
pub fn wait_until<T>(lock: &Mutex<T>, changed: &Condvar, done: impl Fn() -> bool) {
    if !spin_until(&done) {
        let mut guard = lock.lock();
        while !done() {
            changed.wait(&mut guard, None);
        }
    }
}

fn spin_until(done: impl Fn() -> bool) -> bool {
    let mut deadline = None;
    loop {
        for _ in 0..32 {
            if done() {
                return true;
            }
            std::hint::spin_loop();
        }
        let now = Instant::now();
        if now >= *deadline.get_or_insert(now + SPIN) {
            return false;
        }
    }
}

fn recruit(job: &Job) {
    // In this order, a worker that is just taking a seat is never missed twice.
    let alert = POOL.alert.load(SeqCst);
    for _ in 0..job.free_seats().saturating_sub(alert).min(FAN_OUT) {
        POOL.roster.lock().wake_one();
    }
}

impl Roster {
    fn keep_watch(&mut self) {
        if !self.queues.is_empty() && self.napping == 0 && POOL.alert.load(SeqCst) == 0 {
            self.wake_one();
        }
    }

    /// The worker counts as alert from now, so that nobody wakes a second one for the same reason.
    fn wake_one(&mut self) {
        POOL.alert.fetch_add(1, SeqCst);
        if POOL.wake.notify_one() {
            return;
        }
        if self.started < settings::fixed().threads && super::spawn("jocl-rs-worker", || callbacks::deferring(work)) {
            self.started += 1;
        } else {
            POOL.alert.fetch_sub(1, SeqCst);
        }
    }
}

fn work() {
    let threads = settings::fixed().threads;
    let (mut may_spin, mut saw_traffic) = (true, false);
    loop {
        let news = POOL.news.load(SeqCst);
        if let Some(command) = find_command(&mut saw_traffic) {
            // Following one queue for ever would starve the others.
            busy(|| command.run_with_successors(|_| !POOL.has_queues.load(SeqCst)));
            may_spin = true;
        } else if let Some((job, seat)) = find_seat() {
            busy(|| {
                recruit(&job);
                job.help(seat);
            });
            may_spin = true;
        } else if mem::take(&mut may_spin) && POOL.alert.load(SeqCst) < threads {
            // One CPU is left to the application's thread.
            spin_until(|| POOL.news.load(SeqCst) != news);
        } else {
            may_spin = sleep(news, mem::take(&mut saw_traffic));
        }
    }
}

fn find_command(saw_traffic: &mut bool) -> Option<Arc<Event>> {
    while POOL.has_queues.load(SeqCst) {
        let mut roster = POOL.roster.lock();
        let queue = roster.queues.pop_front()?;
        POOL.has_queues.store(!roster.queues.is_empty(), SeqCst);
        drop(roster);
        *saw_traffic = true;
        if let Some(command) = queue.upgrade().and_then(|queue| queue.take_for_worker()) {
            return Some(command);
        }
    }
    None
}

fn find_seat() -> Option<(Arc<Job>, usize)> {
    let jobs = POOL.jobs.read().unwrap_or_else(PoisonError::into_inner);
    jobs.iter().find_map(|job| job.take_seat().map(|seat| (job.clone(), seat)))
}

fn busy(task: impl FnOnce()) {
    POOL.alert.fetch_sub(1, SeqCst);
    if POOL.has_queues.load(SeqCst) {
        POOL.roster.lock().keep_watch();
    }
    task();
    POOL.alert.fetch_add(1, SeqCst);
}

/// Sleeps unless there was work or news since `news`. Says whether another thread ended the sleep.
fn sleep(news: u64, nap: bool) -> bool {
    let mut roster = POOL.roster.lock();
    POOL.alert.fetch_sub(1, SeqCst);
    let woken = if !roster.queues.is_empty() || POOL.news.load(SeqCst) != news {
        false
    } else if nap && roster.napping == 0 {
        roster.napping += 1;
        let woken = POOL.wake.wait(&mut roster, Some(NAP));
        roster.napping -= 1;
        woken
    } else {
        POOL.wake.wait(&mut roster, None)
    };
    if !woken {
        POOL.alert.fetch_add(1, SeqCst);
    }
    woken
}
