//! Deals one thread's part of a launch to the current code and a candidate, in samples, and times each.

#![forbid(unsafe_code)]

use super::clock::Clock;
use super::thresholds::{HOPELESS_RATIO, MIN_HOPELESS_SAMPLES, SAMPLES_PER_CANDIDATE_SAMPLE, SAMPLES_PER_LAUNCH};
use crate::exec::{Launch, Workspace};
use std::ops::Range;
use std::time::Duration;

/// What one code has run, and in what time.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub time: Duration,
    /// Counted as the wider of the two codes does.
    pub units: u64,
    pub samples: u64,
}

impl Timing {
    pub fn add(&mut self, more: Timing) {
        self.time += more.time;
        self.units += more.units;
        self.samples += more.samples;
    }

    fn seconds_per_unit(self) -> f64 {
        self.time.as_secs_f64() / self.units as f64
    }
}

#[derive(Clone, Copy, Default)]
pub struct Timings {
    pub current: Timing,
    pub candidate: Timing,
}

impl Timings {
    /// The candidate's time over the current code's, for the same work.
    pub fn ratio(self) -> f64 {
        self.candidate.seconds_per_unit() / self.current.seconds_per_unit()
    }

    /// Whether the candidate is so slow that more samples would only cost time.
    pub fn is_hopeless(self) -> bool {
        self.candidate.samples.min(self.current.samples) >= MIN_HOPELESS_SAMPLES && self.ratio() >= HOPELESS_RATIO
    }

    /// Without a candidate, only the time counts.
    pub fn of_current(time: Duration) -> Timings {
        Timings { current: Timing { time, ..Timing::default() }, ..Timings::default() }
    }
}

pub struct SampledRun<'a> {
    current: &'a Launch,
    candidate: &'a Launch,
    /// The one of the two in whose units the work is given.
    widest: &'a Launch,
    /// Goes up by one with each launch, so that even a launch of one unit is the candidate's now and then.
    first_sample: u64,
    clock: Clock,
    pub timings: Timings,
}

impl<'a> SampledRun<'a> {
    pub fn new(current: &'a Launch, candidate: &'a Launch, widest: &'a Launch, round: u64, clock: Clock) -> Self {
        SampledRun { current, candidate, widest, first_sample: round, clock, timings: Timings::default() }
    }

    pub fn run(&mut self, workspace: &mut Workspace, units: Range<u64>) {
        let length = self.widest.units().div_ceil(SAMPLES_PER_LAUNCH);
        for sample in units.start / length..units.end.div_ceil(length) {
            let (start, end) = (units.start.max(sample * length), units.end.min((sample + 1) * length));
            let (launch, timing) = match is_for_candidate(self.first_sample + sample) && !self.timings.is_hopeless() {
                true => (self.candidate, &mut self.timings.candidate),
                false => (self.current, &mut self.timings.current),
            };
            let started = (self.clock.thread)();
            workspace.run(launch, launch.unit_matching(self.widest, start)..launch.unit_matching(self.widest, end));
            timing.add(Timing { time: (self.clock.thread)().saturating_sub(started), units: end - start, samples: 1 });
        }
    }
}

/// By Fibonacci hashing, so that the candidate's samples line up with no row length. The current code gets sample 0.
fn is_for_candidate(sample: u64) -> bool {
    sample > 0 && sample.wrapping_mul(0x9e37_79b9_7f4a_7c15) < u64::MAX / SAMPLES_PER_CANDIDATE_SAMPLE
}
