//! Tests of the queue, the tiers and the autotuner. Only the stall gate reads a real clock, and each loop has a bound.

mod decisions;
mod launches;
mod queue;
mod rig;
mod sanitized;
mod tiers;
