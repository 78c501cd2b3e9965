//! Settles by measurement how many lanes a kernel runs on, where that depends on its data.
//!
//! Once a kernel has run for a while, measured in its own compile time, a rival is compiled for another number of
//! lanes. The two then share the work of the same launches, in alternating slices, and the faster one stays. Every
//! work-item still runs exactly once, and computes the same on any number of lanes.

use super::{Code, Launch, running};
use parking_lot::Mutex;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// A rival is compiled once the kernel has run this many times as long as its own compilation took.
const RUN_TIME_PER_COMPILE_TIME: u32 = 2;
const SLICES: u64 = 256;
/// The rival gets one slice in this many, which limits what a slow one costs.
const SLICES_PER_RIVAL_SLICE: u64 = 4;
/// What the two must have run between them, and the rival at least, before a verdict.
const SHORTEST_TRIAL: Duration = Duration::from_millis(4);
const FEWEST_RIVAL_SLICES: u64 = 8;
/// Launches of very few units never give the rival its slices.
const LONGEST_TRIAL: Duration = Duration::from_millis(200);
/// The rival must take less than this part of the champion's time.
const WINNING_RATIO: f64 = 0.9;

pub struct Contest(Mutex<Standing>);

struct Standing {
    champion: Arc<Code>,
    rival: Option<Arc<Code>>,
    /// Numbers of lanes, the most promising last.
    untried: Vec<u32>,
    /// The champion's and the rival's, since the last change of either.
    scores: [Score; 2],
}

#[derive(Clone, Copy, Default)]
struct Score {
    time: Duration,
    units: u64,
    slices: u64,
}

/// The code for one launch.
pub struct Entrants {
    pub champion: Arc<Code>,
    pub rival: Option<Arc<Code>>,
    /// `None` once there is nothing left to learn.
    pub contest: Option<Arc<Contest>>,
}

impl Contest {
    pub fn new(champion: Arc<Code>) -> Arc<Contest> {
        let untried = champion.layout.rival_lanes.iter().rev().copied().collect();
        Arc::new(Contest(Mutex::new(Standing { champion, rival: None, untried, scores: Default::default() })))
    }

    /// Calls `compile` with a number of lanes if a new rival is due.
    pub fn entrants(self: &Arc<Contest>, compile: impl FnOnce(u32) -> Option<Arc<Code>>) -> Entrants {
        let mut standing = self.0.lock();
        standing.judge();
        let is_due = standing.scores[0].time >= RUN_TIME_PER_COMPILE_TIME * standing.champion.compile_time;
        if standing.rival.is_none()
            && let Some(lanes) = standing.untried.pop_if(|_| is_due)
        {
            (standing.rival, standing.scores) = (compile(lanes), Default::default());
        }
        let is_open = standing.rival.is_some() || !standing.untried.is_empty();
        Entrants {
            champion: standing.champion.clone(),
            rival: standing.rival.clone(),
            contest: is_open.then(|| self.clone()),
        }
    }

    /// Runs units of `launch`. If there is a rival, `launch` has the code with more lanes and `other` the other.
    pub(super) fn run(&self, launch: &Launch, other: Option<&Launch>, units: Range<u64>) {
        let Some(other) = other else {
            let score = timed(launch, units.clone(), units.end - units.start);
            return self.record(&[(launch, score)]);
        };
        let is_rival = |launch: &Launch| self.0.lock().rival.as_ref().is_some_and(|it| Arc::ptr_eq(it, &launch.code));
        let (wide_is_rival, length) = (is_rival(launch), launch.units().div_ceil(SLICES));
        let mut scores = [(launch, Score::default()), (other, Score::default())];
        for slice in units.start / length..units.end.div_ceil(length) {
            let part = units.start.max(slice * length)..units.end.min((slice + 1) * length);
            // Mixed, so that the rival's slices line up with no row length. Slice 0 is the champion's.
            let is_rivals =
                (slice.wrapping_mul(0x9e37_79b9_7f4a_7c15) < u64::MAX / SLICES_PER_RIVAL_SLICE) && slice > 0;
            let count = part.end - part.start;
            if is_rivals == wide_is_rival {
                scores[0].1.add(timed(launch, part, count));
            } else {
                let [start, end] = [part.start, part.end].map(|unit| same_place(launch, other, unit));
                scores[1].1.add(timed(other, start..end, count));
            }
        }
        self.record(&scores);
    }

    /// Drops the scores of a launch that began before the last change.
    fn record(&self, scores: &[(&Launch, Score)]) {
        let mut standing = self.0.lock();
        let codes = [Some(&standing.champion), standing.rival.as_ref()];
        let side = |launch: &Launch| codes.iter().position(|code| code.is_some_and(|it| Arc::ptr_eq(it, &launch.code)));
        let sides: Vec<_> = scores.iter().filter_map(|&(launch, score)| Some((side(launch)?, score))).collect();
        if sides.len() == codes.iter().flatten().count() {
            sides.into_iter().for_each(|(side, score)| standing.scores[side].add(score));
        }
    }
}

impl Standing {
    fn judge(&mut self) {
        let [champion, rival] = self.scores;
        if self.rival.is_some() && rival.slices == 0 && champion.time >= LONGEST_TRIAL {
            (self.rival, self.untried) = (None, Vec::new());
        }
        let is_over = champion.time + rival.time >= SHORTEST_TRIAL && rival.slices >= FEWEST_RIVAL_SLICES;
        let Some(code) = self.rival.take_if(|_| is_over) else { return };
        let ratio = rival.pace() / champion.pace();
        let lanes = (code.layout.lanes, self.champion.layout.lanes);
        log::debug!("{} takes {ratio:.2} times as long on {} lanes as on {}", code.name, lanes.0, lanes.1);
        if ratio < WINNING_RATIO {
            self.champion = code;
        }
        self.scores = Default::default();
    }
}

impl Score {
    fn add(&mut self, more: Score) {
        *self =
            Score { time: self.time + more.time, units: self.units + more.units, slices: self.slices + more.slices };
    }

    fn pace(self) -> f64 {
        self.time.as_secs_f64() / self.units as f64
    }
}

/// The unit of `narrow` that starts where this one of `wide` does.
fn same_place(wide: &Launch, narrow: &Launch, unit: u64) -> u64 {
    unit / wide.extent[0] * narrow.extent[0] + unit % wide.extent[0] * (wide.lanes() / narrow.lanes())
}

/// `worth` counts the units as the wider code does.
fn timed(launch: &Launch, units: Range<u64>, worth: u64) -> Score {
    let start = thread_time();
    running::run(launch, units);
    Score { time: thread_time().saturating_sub(start), units: worth, slices: 1 }
}

/// Unlike the wall clock, this stands still while another process has the core.
fn thread_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only writes `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(test)]
mod tests {
    use crate::compiler::{Argument, Kernel, Launch, LaunchOptions, MemoryView, NdRange, Program};

    /// Launches until no rival is left. Returns how many launches had a rival.
    fn settle(kernel: &Kernel, global: [usize; 3]) -> usize {
        let mut runs = vec![0u32; global.iter().product()];
        let view = MemoryView { address: runs.as_mut_ptr() as usize, size: 4 * runs.len(), read_only: false };
        let range = NdRange { dimensions: 2, offset: [0; 3], global, local: None };
        let mut trials = 0;
        for launches in 1.. {
            // SAFETY: `runs` outlives the launch, and is read only once that has run.
            let launch =
                unsafe { Launch::new(kernel, &range, &[Argument::Buffer(view)], &LaunchOptions::default()) }.unwrap();
            launch.run(launch.units() / 3..launch.units());
            launch.run(0..launch.units() / 3);
            assert_eq!(launch.finish(), Default::default());
            assert!(runs.iter().all(|&count| count == launches), "launch {launches} on {} lanes", launch.lanes());
            trials += usize::from(launch.narrower.is_some());
            if launch.contest.is_none() {
                return trials;
            }
        }
        unreachable!()
    }

    #[test]
    fn each_work_item_runs_once_whether_the_rival_is_narrower_or_wider() {
        let scattered = "runs[(int)((long)id * 7919 % (101 * 67))]++;";
        let along_a_row = "for (int k = id * get_work_dim() / 2; k <= id; k++) runs[k]++;";
        for body in [scattered, along_a_row] {
            let source = format!(
                "kernel void k(global int* runs) {{ int id = get_global_id(1) * 101 + get_global_id(0); {body} }}"
            );
            let program = Program::build(source.as_bytes(), b"").unwrap().program;
            assert!(settle(&program.kernels()[0], [101, 67, 1]) > 0, "{body}");
        }
    }

    #[test]
    fn a_launch_that_is_too_small_to_share_ends_the_contest() {
        let source = b"kernel void k(global int* runs) {
            int id = get_global_id(0), at = id;
            for (int i = 0; i < 8000; i++) at = (at * 3 + min(runs[at], 0)) % 8;
            runs[at]++;
        }";
        assert!(settle(&Program::build(source, b"").unwrap().program.kernels()[0], [8, 1, 1]) > 0);
    }
}
