//! Interrupts launches that outlast a time limit.

#![forbid(unsafe_code)]

use super::status::Status;
use crate::sys::fork::PerProcess;
use crate::sys::sync::{Condvar, Mutex};
use crate::sys::thread::spawn_detached;
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(Default)]
struct Watched {
    launches: Vec<(Instant, Arc<Status>)>,
    /// When the thread next looks by itself. A later deadline need not wake it.
    alarm: Option<Instant>,
    started: bool,
}

static WATCHED: PerProcess<Mutex<Watched>> = PerProcess::new(Mutex::default);
static CHANGED: PerProcess<Condvar> = PerProcess::new(Condvar::default);

/// Calls `run`, and interrupts `launch` if that takes longer than `limit`. Says whether it had to.
pub fn supervise(launch: &Arc<Status>, limit: Duration, run: impl FnOnce()) -> bool {
    let deadline = Instant::now() + limit;
    let mut watched = WATCHED.lock();
    watched.started = watched.started || spawn_detached("jocl-rs-timeout", watch);
    watched.launches.push((deadline, launch.clone()));
    if watched.alarm.is_none_or(|alarm| deadline < alarm) {
        watched.alarm = Some(deadline);
        CHANGED.notify_one();
    }
    drop(watched);
    run();
    WATCHED.lock().launches.extract_if(.., |(_, other)| Arc::ptr_eq(other, launch)).count() == 0
}

fn watch() {
    let mut watched = WATCHED.lock();
    loop {
        let now = Instant::now();
        watched.launches.extract_if(.., |(deadline, _)| *deadline <= now).for_each(|(_, launch)| launch.interrupt());
        let deadlines = watched.launches.iter().map(|&(deadline, _)| deadline);
        watched.alarm = deadlines.chain(watched.alarm.filter(|&alarm| alarm > now)).min();
        let limit = watched.alarm.map(|alarm| alarm - now);
        CHANGED.wait(&mut watched, limit);
    }
}
