//! The clocks that the autotuner's measurements come from. Its tests put others in their place.

#![forbid(unsafe_code)]

use crate::sys::clock;
use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Clock {
    /// Times launches that have one code.
    pub wall: fn() -> Duration,
    /// Times compiles, and the samples that two codes are compared by. Other threads' load must not distort those.
    pub thread: fn() -> Duration,
}

impl Clock {
    pub const REAL: Clock = Clock { wall: clock::monotonic, thread: clock::thread_time };
}
