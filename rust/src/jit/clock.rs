//! The clocks that measurements and time limits come from. Tests put others in their place.

#![forbid(unsafe_code)]

use crate::exec::{Status, supervise};
use crate::sys::clock;
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Clock {
    /// Times launches that have one code.
    pub wall: fn() -> Duration,
    /// Times compiles, and the samples that two codes are compared by. Other threads' load must not distort those.
    pub thread: fn() -> Duration,
    /// Holds a dry run to its limit, as [`supervise`] does.
    pub supervise: fn(&Arc<Status>, Duration, &mut dyn FnMut()) -> bool,
}

impl Clock {
    pub const REAL: Clock = Clock {
        wall: clock::monotonic,
        thread: clock::thread_time,
        supervise: |launch, limit, run| supervise(launch, limit, run),
    };
}
