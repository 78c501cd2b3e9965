//! Waiting for something that usually takes less time than going to sleep would.

#![forbid(unsafe_code)]

use crate::sys::sync::{Condvar, Mutex, spin_until};
use std::time::Duration;

pub const MAX_SPIN: Duration = Duration::from_micros(100);

/// Spins briefly, then sleeps. Whoever makes `done` true must then pass through `lock` and notify `changed`.
pub fn wait_until<T>(lock: &Mutex<T>, changed: &Condvar, done: impl Fn() -> bool) {
    if !spin_until(MAX_SPIN, &done) {
        let mut guard = lock.lock();
        while !done() {
            changed.wait(&mut guard, None);
        }
    }
}
