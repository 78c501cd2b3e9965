//! Every threshold of the autotuner.

#![forbid(unsafe_code)]

use std::time::Duration;

/// The tier-up threshold: a candidate is compiled once the current code has run this many times as long as its own
/// compilation took.
pub const TIER_UP_FACTOR: u32 = 2;
/// The threshold grows by this whenever a changed argument withdraws code, which bounds the time spent on such code.
pub const BACK_OFF_FACTOR: u32 = 2;
/// A kernel that is launched twice on this many work-items is likely to go on, and gets its first candidate at once.
pub const MIN_EAGER_ITEMS: usize = 1 << 15;
/// A scalar that is only a loop's trip count is compiled in up to this value.
pub const MAX_SPECIALIZED_TRIP_COUNT: u64 = 64;

/// A launch that has a candidate is cut into this many samples, each run by one code and timed.
pub const SAMPLES_PER_LAUNCH: u64 = 256;
/// The candidate gets one sample in this many, which limits what a slow one costs.
pub const SAMPLES_PER_CANDIDATE_SAMPLE: u64 = 4;

/// What the two codes must have run between them before they are compared.
pub const MIN_SAMPLED_TIME: Duration = Duration::from_millis(4);
/// And the samples that the candidate must have had.
pub const MIN_CANDIDATE_SAMPLES: u64 = 8;
/// Launches of very few units never give the candidate a sample. Tuning gives up once they have run this long.
pub const MAX_UNSAMPLED_TIME: Duration = Duration::from_millis(200);
/// Another number of lanes must take less than this part of the current code's time. Other candidates rarely do harm,
/// and only have to be faster.
pub const MAX_WINNING_RATIO_FOR_LANES: f64 = 0.9;
