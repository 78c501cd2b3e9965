//! Tests of the queue, the tiers and the autotuner. None reads a real clock, and each loop has a bound.

mod decisions;
mod launches;
mod queue;
mod rig;
mod tiers;
