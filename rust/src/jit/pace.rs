//! How fast a kernel has been getting through its work-items, from which the length of a slice is predicted.

#![forbid(unsafe_code)]

use crate::sys::clock::picoseconds;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Picoseconds on the wall for each work-item. 0 is unknown.
#[derive(Default)]
pub struct Pace(AtomicU64);

impl Pace {
    pub fn record(&self, items: u64, time: Duration) {
        self.0.store((picoseconds(time) / items).max(1), Relaxed);
    }

    pub fn is_known(&self) -> bool {
        self.0.load(Relaxed) > 0
    }

    /// The work-items that will run in `time`.
    pub fn items_in(&self, time: Duration) -> Option<u64> {
        picoseconds(time).checked_div(self.0.load(Relaxed))
    }
}
