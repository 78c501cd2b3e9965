//! Times a thread's part of a launch for its [contest](super::contest), and deals that part out to the two codes.

use super::subtotals::Subtotals;
use super::{Launch, Scratch, running};
use crate::compiler::layout::Geometry;
use std::ops::Range;
use std::time::{Duration, Instant};

const SLICES: u64 = 256;
/// The rival gets one slice in this many, which limits what a slow one costs.
const SLICES_PER_RIVAL_SLICE: u64 = 4;

#[derive(Clone, Copy, Default)]
pub struct Score {
    pub time: Duration,
    /// Counted as the wider code does.
    pub units: u64,
    pub slices: u64,
}

pub struct Trial<'a> {
    launch: &'a Launch,
    /// `None` if there is no contest.
    started: Option<Instant>,
    /// Of the launch's own code, and of its narrower one.
    scores: [Score; 2],
}

impl<'a> Trial<'a> {
    pub fn new(launch: &'a Launch) -> Trial<'a> {
        Trial { launch, started: launch.contest.as_ref().map(|_| Instant::now()), scores: Default::default() }
    }

    pub fn run(&mut self, units: Range<u64>, scratch: &mut Scratch, subtotals: &mut Subtotals) {
        let wide = self.launch;
        let Some(narrow) = wide.narrower.as_deref() else { return running::run(wide, units, scratch, subtotals) };
        let length = wide.units().div_ceil(SLICES);
        for slice in units.start / length..units.end.div_ceil(length) {
            let part = units.start.max(slice * length)..units.end.min((slice + 1) * length);
            // Mixed, so that the rival's slices line up with no row length. Slice 0 is the champion's.
            let is_rivals =
                (slice.wrapping_mul(0x9e37_79b9_7f4a_7c15) < u64::MAX / SLICES_PER_RIVAL_SLICE) && slice > 0;
            let (is_narrow, count, started) = (is_rivals == narrow.is_rival, part.end - part.start, thread_time());
            match is_narrow {
                true => running::run(
                    narrow,
                    same_place(wide, narrow, part.start)..same_place(wide, narrow, part.end),
                    scratch,
                    subtotals,
                ),
                false => running::run(wide, part, scratch, subtotals),
            }
            let time = thread_time().saturating_sub(started);
            self.scores[usize::from(is_narrow)].add(Score { time, units: count, slices: 1 });
        }
    }

    pub fn finish(self) {
        let Some((contest, started)) = self.launch.contest.as_ref().zip(self.started) else { return };
        let own = &self.launch.code;
        match &self.launch.narrower {
            Some(narrow) => contest.record(&[(own, self.scores[0]), (&narrow.code, self.scores[1])]),
            None => contest.record(&[(own, Score { time: started.elapsed(), ..Score::default() })]),
        }
    }
}

impl Score {
    pub fn add(&mut self, more: Score) {
        *self =
            Score { time: self.time + more.time, units: self.units + more.units, slices: self.slices + more.slices };
    }

    pub fn pace(self) -> f64 {
        self.time.as_secs_f64() / self.units as f64
    }
}

/// The unit of `narrow` that starts where this one of `wide` does.
fn same_place(wide: &Launch, narrow: &Launch, unit: u64) -> u64 {
    match wide.code.layout.geometry {
        Geometry::Flat { .. } => {
            unit / wide.extent[0] * narrow.extent[0] + unit % wide.extent[0] * (wide.lanes() / narrow.lanes())
        }
        _ => unit,
    }
}

/// Unlike the wall clock, this stands still while another process has the core.
fn thread_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only writes `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
