//! Keeps a launch on one thread for as long as that gets on, and lets the others in once it has stalled.

#![forbid(unsafe_code)]

use super::thresholds::STALL_TIME;
use crate::sys::sync::{Condvar, Mutex};
use std::ops::Range;

#[derive(Default)]
pub struct StallGate {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    started_units: u64,
    has_stalled: bool,
    has_ended: bool,
}

impl StallGate {
    /// Hands on `chunks` unit by unit. Each is a sign of progress.
    pub fn count(&self, chunks: impl Iterator<Item = Range<u64>>) -> impl Iterator<Item = Range<u64>> {
        chunks.flatten().inspect(|_| self.state.lock().started_units += 1).map(|unit| unit..unit + 1)
    }

    /// True once the launch has stalled, and false once it has ended.
    pub fn wait(&self) -> bool {
        let mut state = self.state.lock();
        while !state.has_stalled && !state.has_ended {
            let before = state.started_units;
            if !self.changed.wait(&mut state, Some(STALL_TIME)) && !state.has_ended && state.started_units == before {
                state.has_stalled = true;
                self.changed.notify_all();
            }
        }
        !state.has_ended
    }

    /// Sends the waiting threads away, and says whether the launch has stalled.
    pub fn end(&self) -> bool {
        let mut state = self.state.lock();
        state.has_ended = true;
        self.changed.notify_all();
        state.has_stalled
    }
}
