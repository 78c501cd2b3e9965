//! Every threshold of the compile queue, the tiers and the autotuner.

#![forbid(unsafe_code)]

use std::time::Duration;

/// Past this many, new launches share code that is specialized on less.
pub const MAX_SPECIALIZED_SPECS: usize = 12;

/// Of a program with more kernels, most are never launched.
pub const MAX_SPECULATIVE_JOBS: usize = 64;
/// A kernel's first launch is taken as a guess at those of so many kernels behind it in the source.
pub const MAX_PREDICTED_KERNELS: usize = 4;
/// How often a speculative job looks for an idle core.
pub const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(2);
/// Urgent jobs may have so many threads more, so that a long compile can't keep another kernel on quick code.
pub const EXTRA_URGENT_THREADS: usize = 2;
/// Optimised code is urgent once quick code has run this many times as long as its own compilation took.
pub const URGENCY_FACTOR: u32 = 1;

/// A launch of so many work-items is taken to outlast the compile of optimised code. The time of both grows with the
/// kernel's length.
pub const MIN_LONG_ITEMS: usize = 1 << 21;
pub const MIN_LONG_ITEMS_WITH_LOOPS: usize = 1 << 17;
/// What quick code is taken to cost, in times of optimised code.
pub const QUICK_SLOWDOWN: u32 = 8;
/// A launch with loops starts on quick code if it has so many units. The first then costs a part of the whole.
pub const MIN_QUICK_UNITS: u64 = 32;
/// Stands for its lanes until it is compiled.
pub const TYPICAL_QUICK_LANES: usize = 16;
/// A launch with fewer can't be cut, so it starts on quick code only if it should take no longer there than this, and
/// than that code took to compile.
pub const MAX_BRIEF_TIME: Duration = Duration::from_millis(20);
/// To find out, it has a dry run if its buffers are this small. That gets one part in so many of the same time.
pub const MAX_DRY_RUN_BYTES: usize = 8 << 20;
pub const DRY_RUNS_PER_BRIEF_TIME: u32 = 4;
/// Quick code may need more than optimised code, and that must not be why a launch fails or waits.
pub const MAX_QUICK_SCRATCH_BYTES: usize = 1 << 20;
/// What a slice on quick code aims at, and so how long optimised code may lie ready and unused.
pub const QUICK_SLICE_TIME: Duration = Duration::from_micros(500);
/// For each thread of such a slice.
pub const QUICK_ITEMS_WITHOUT_LOOPS: u64 = 1 << 15;
pub const MAX_QUICK_ITEMS_WITH_LOOPS: u64 = 1 << 12;
/// With loops, a slice has at most this many times the units of the one before.
pub const QUICK_SLICE_GROWTH: u64 = 4;

/// What a slice aims at while the autotuner has something to learn. Its threads wait for each other at its end.
pub const TUNED_SLICE_TIME: Duration = Duration::from_millis(20);
/// Where the kernel has never been timed, such a slice is one part in this many.
pub const PARTS_PER_UNTIMED_SLICE: u64 = 16;
/// Keeps that wait short beside the slice.
pub const MIN_UNITS_PER_THREAD: u64 = 16;

/// The tier-up threshold: a candidate is compiled once the current code has run this many times as long as its own
/// compilation took.
pub const TIER_UP_FACTOR: u32 = 2;
/// It is so many times as high for a candidate that is only a last resort.
pub const LAST_RESORT_FACTOR: u32 = 16;
/// The threshold grows by this whenever a changed argument withdraws code, which bounds the time spent on such code.
pub const BACK_OFF_FACTOR: u32 = 2;
/// A kernel that is launched twice on this many work-items is likely to go on, and gets its first candidate at once.
/// Its first launch asks for optimised code at once.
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
/// Launches of few units give few samples. Once the candidate's have taken this long, any number is enough.
pub const MAX_CANDIDATE_TIME: Duration = Duration::from_millis(200);
/// A candidate that takes this many times as long, once each code has had so many samples, gets no more.
pub const HOPELESS_RATIO: f64 = 4.0;
pub const MIN_HOPELESS_SAMPLES: u64 = 3;
/// Fewer lanes must take less than this part of the current code's time. Other candidates rarely do harm,
/// and only have to be faster.
pub const MAX_WINNING_RATIO_FOR_FEWER_LANES: f64 = 0.9;

/// Sanitized code has so many lanes on every CPU, so that its accesses come in one order.
pub const SANITIZED_LANES: u32 = 16;
/// What it costs to copy a byte into new pages. A launch that is briefer than its snapshot runs on one thread instead.
pub const SNAPSHOT_PICOSECONDS_PER_BYTE: u64 = 500;
/// A group that has run for this long is taken to wait for one that has not started.
pub const STALL_TIME: Duration = Duration::from_millis(500);
