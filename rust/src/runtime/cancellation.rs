//! Stops a queue's kernels, for a test framework that has given up on them.
//!
//! The cancelled kernels fail, and so do the blocking calls that are waiting on the queue just then. No later call
//! hears of it, since the next test may use the same queue.

#![forbid(unsafe_code)]

use super::Failure;
use crate::jit::Status;
use crate::sys::sync::Mutex;
use opencl_sys::CL_OUT_OF_RESOURCES;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Weak};

static IS_EXPECTED: AtomicBool = AtomicBool::new(false);

/// While this is on, kernels are compiled so that they can be cancelled as they run, whatever the settings are.
pub fn expect_cancellation(on: bool) {
    IS_EXPECTED.store(on, SeqCst);
}

#[derive(Default)]
pub(super) struct Cancellation {
    /// The position in the queue of the last command that is cancelled, counted from 1.
    last: AtomicU64,
    running: Mutex<Vec<Weak<Status>>>,
}

impl Cancellation {
    pub const FAILURE: Failure = Failure { code: CL_OUT_OF_RESOURCES, report: None };

    pub fn is_expected() -> bool {
        IS_EXPECTED.load(SeqCst)
    }

    pub fn cancel_up_to(&self, position: u64) {
        self.last.fetch_max(position, SeqCst);
        let running = std::mem::take(&mut *self.running.lock());
        running.iter().filter_map(Weak::upgrade).for_each(|launch| launch.interrupt());
    }

    pub fn covers(&self, position: u64) -> bool {
        position <= self.last.load(SeqCst)
    }

    /// Has a cancellation interrupt `launch`, even one that came during its compilation.
    pub fn follow(&self, launch: &Arc<Status>, position: u64) {
        let mut running = self.running.lock();
        running.retain(|other| other.strong_count() > 0);
        running.push(Arc::downgrade(launch));
        if self.covers(position) {
            launch.interrupt();
        }
    }

    /// Fails if there was a cancellation during `wait`.
    pub fn during(&self, wait: impl FnOnce()) -> Result<(), Failure> {
        let before = self.last.load(SeqCst);
        wait();
        if self.last.load(SeqCst) == before { Ok(()) } else { Err(Self::FAILURE) }
    }
}
