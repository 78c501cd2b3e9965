//! The autotuner's tests. None reads a real clock, and each loop has a bound.

mod decisions;
mod launches;
