//! Settles by measurement which code a kernel runs, where that depends on its data.
//!
//! Once a kernel has run for a while, measured in its own compile time, a rival is compiled: first with a shortcut and
//! with the arguments that have kept their values as constants, and then for other numbers of lanes. The two share the
//! work of the same launches, and the faster one stays. Every work-item still runs exactly once, and computes the same
//! in any code.

use super::Code;
use super::trial::Score;
use crate::compiler::layout::Rival;
use crate::compiler::variant::{Copying, Pin, Variant};
use crate::sys::sync::{Mutex, MutexGuard};
use std::sync::Arc;
use std::time::Duration;

/// A rival is compiled once the kernel has run this many times as long as its own compilation took.
const FIRST_PATIENCE: u32 = 2;
/// A kernel that is launched twice on this many work-items is likely to go on, and gets its first rival at once.
const LARGE_LAUNCH_ITEMS: usize = 1 << 15;
/// What the two must have run between them, and the rival at least, before a verdict.
const SHORTEST_TRIAL: Duration = Duration::from_millis(4);
const FEWEST_RIVAL_SLICES: u64 = 8;
/// Launches of very few units never give the rival its slices.
const LONGEST_TRIAL: Duration = Duration::from_millis(200);
/// Another number of lanes must take less than this part of the champion's time. Other rivals rarely do harm.
const WINNING_RATIO: f64 = 0.9;

pub struct Contest(Mutex<Standing>);

struct Standing {
    /// Serves any launch of the variant.
    general: Champion,
    /// Has beaten `general`, and goes at the first launch that it can't serve.
    pinned: Option<Champion>,
    rival: Option<Arc<Code>>,
    pinning: Pinning,
    /// Doubles whenever pinned code goes, which bounds the time spent on compiling it.
    patience: u32,
    has_had_rival: bool,
    /// The champion's and the rival's, since the last change of either.
    scores: [Score; 2],
}

struct Champion {
    code: Arc<Code>,
    /// The most promising last.
    untried: Vec<Rival>,
}

enum Pinning {
    Unwatched,
    /// These have held in every launch since the watch began.
    Steady(Vec<Pin>),
    Over,
}

/// The code for one launch.
pub struct Entrants {
    pub champion: Arc<Code>,
    pub rival: Option<Arc<Code>>,
    /// `None` once there is nothing left to learn.
    pub contest: Option<Arc<Contest>>,
}

impl Contest {
    pub fn new(code: Arc<Code>) -> Arc<Contest> {
        Arc::new(Contest(Mutex::new(Standing {
            general: Champion::new(code),
            pinned: None,
            rival: None,
            pinning: Pinning::Unwatched,
            patience: FIRST_PATIENCE,
            has_had_rival: false,
            scores: Default::default(),
        })))
    }

    /// The code for a launch with these `fields`, on so many `items`. Calls `compile` if a new rival is due.
    /// Calls for one contest must take turns.
    pub fn entrants(
        self: &Arc<Contest>,
        fields: &[u8],
        items: usize,
        compile: impl FnOnce(&Variant) -> Option<Arc<Code>>,
    ) -> Entrants {
        let mut standing = self.0.lock();
        standing.watch(fields);
        standing.judge();
        if standing.rival.is_none()
            && standing.is_due(items)
            && let Some(variant) = standing.next_rival()
        {
            // Running launches record their scores meanwhile, and must not wait for the compiler.
            let rival = MutexGuard::unlocked(&mut standing, || compile(&variant));
            (standing.rival, standing.scores) = (rival, Default::default());
            standing.has_had_rival = true;
        }
        let is_open = standing.rival.is_some()
            || !standing.champion().untried.is_empty()
            || matches!(standing.pinning, Pinning::Steady(_));
        Entrants {
            champion: standing.champion().code.clone(),
            rival: standing.rival.clone(),
            contest: is_open.then(|| self.clone()),
        }
    }

    /// The variant that has all the telling `fields` as constants.
    pub fn pinned_variant(&self, fields: &[u8]) -> Variant {
        let code = &self.0.lock().general.code;
        Variant { pins: Pin::all(&code.layout.telling_fields, fields), ..code.same_variant() }
    }

    /// Drops the scores of a launch that began before the last change.
    pub(super) fn record(&self, scores: &[(&Arc<Code>, Score)]) {
        let mut standing = self.0.lock();
        let current = [Some(standing.champion().code.clone()), standing.rival.clone()];
        let score_of = |code| scores.iter().find(|(scorer, _)| Arc::ptr_eq(scorer, code)).map(|&(_, score)| score);
        let found = || current.iter().flatten().filter_map(score_of);
        if found().count() == scores.len() && scores.len() == current.iter().flatten().count() {
            standing.scores.iter_mut().zip(found()).for_each(|(total, score)| total.add(score));
        }
    }
}

impl Champion {
    fn new(code: Arc<Code>) -> Champion {
        Champion { untried: code.layout.rivals.iter().rev().copied().collect(), code }
    }
}

impl Standing {
    fn champion(&mut self) -> &mut Champion {
        self.pinned.as_mut().unwrap_or(&mut self.general)
    }

    /// Leaves only code and pins that suit `fields`.
    fn watch(&mut self, fields: &[u8]) {
        let codes = self.pinned.iter().map(|champion| &champion.code).chain(&self.rival);
        if codes.flat_map(|code| &code.variant.pins).any(|pin| !pin.holds(fields)) {
            (self.pinned, self.rival, self.scores) = (None, None, Default::default());
            (self.pinning, self.patience) = (Pinning::Unwatched, self.patience.saturating_mul(2));
        }
        match &mut self.pinning {
            Pinning::Unwatched => {
                self.pinning = Pinning::Steady(Pin::all(&self.general.code.layout.telling_fields, fields))
            }
            Pinning::Steady(pins) => pins.retain(|pin| pin.holds(fields)),
            Pinning::Over => {}
        }
        if matches!(&self.pinning, Pinning::Steady(pins) if pins.is_empty()) {
            self.pinning = Pinning::Over;
        }
    }

    fn is_due(&mut self, items: usize) -> bool {
        let (time, patience) = (self.scores[0].time, self.patience);
        let is_promising =
            matches!(self.pinning, Pinning::Steady(_)) || self.general.untried.last() == Some(&Rival::Shortcut);
        let is_eager = !self.has_had_rival && is_promising && items >= LARGE_LAUNCH_ITEMS && !time.is_zero();
        is_eager || time >= self.champion().code.compile_time.saturating_mul(patience)
    }

    fn next_rival(&mut self) -> Option<Variant> {
        let pinning = std::mem::replace(&mut self.pinning, Pinning::Over);
        let Champion { code, untried } = self.champion();
        let variant = Variant { shortcut: Copying::WhereItPays, ..code.same_variant() };
        Some(match pinning {
            Pinning::Steady(pins) => Variant { pins, ..variant },
            _ => match untried.pop()? {
                Rival::Shortcut => variant,
                Rival::Lanes(lanes) => Variant { lanes: Some(lanes), ..variant },
            },
        })
    }

    fn judge(&mut self) {
        let [champion, rival] = self.scores;
        if self.rival.is_some() && rival.slices == 0 && champion.time >= LONGEST_TRIAL {
            self.rival = None;
            self.champion().untried.clear();
        }
        let is_over = champion.time + rival.time >= SHORTEST_TRIAL && rival.slices >= FEWEST_RIVAL_SLICES;
        let Some(code) = self.rival.take_if(|_| is_over) else { return };
        let (ratio, incumbent) = (rival.pace() / champion.pace(), &self.champion().code);
        log::debug!("{} takes {ratio:.2} times as long {} as {}", code.name, code.describe(), incumbent.describe());
        if ratio < if code.variant.lanes == incumbent.variant.lanes { 1.0 } else { WINNING_RATIO } {
            match code.variant.pins == incumbent.variant.pins {
                true => self.champion().code = code,
                false => self.pinned = Some(Champion::new(code)),
            }
        }
        self.scores = Default::default();
    }
}

#[cfg(test)]
mod tests {
    use crate::compiler::{Argument, Kernel, Launch, LaunchOptions, MemoryView, NdRange, Program};

    /// Launches until no rival is left. Returns the two codes' lanes for each launch that had one.
    fn settle(kernel: &Kernel, global: [usize; 3]) -> Vec<(u64, u64)> {
        let mut runs = vec![0u32; global.iter().product()];
        let view = MemoryView { address: runs.as_mut_ptr() as usize, size: 4 * runs.len(), read_only: false };
        let range = NdRange { dimensions: 2, offset: [0; 3], global, local: None };
        let mut trials = Vec::new();
        for launches in 1.. {
            // SAFETY: `runs` outlives the launch, and is read only once that has run.
            let launch =
                unsafe { Launch::new(kernel, &range, &[Argument::Buffer(view)], &LaunchOptions::default()) }.unwrap();
            launch.run(launch.units() / 3..launch.units());
            launch.run(0..launch.units() / 3);
            assert_eq!(launch.finish(), Default::default());
            assert!(runs.iter().all(|&count| count == launches), "launch {launches} on {} lanes", launch.lanes());
            trials.extend(launch.narrower.as_ref().map(|other| (other.lanes(), launch.lanes())));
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
            assert!(settle(&program.kernels()[0], [101, 67, 1]).iter().any(|(narrow, wide)| narrow < wide), "{body}");
        }
    }

    #[test]
    fn only_steady_arguments_are_compiled_in_and_only_while_they_hold() {
        for barrier in ["", "barrier(CLK_LOCAL_MEM_FENCE);"] {
            let source = format!(
                "kernel void k(global uint* out, uint steady, uint changing) {{
                    uint id = get_global_id(0); {barrier}
                    out[id] = id % steady + id / changing;
                }}"
            );
            let program = Program::build(source.as_bytes(), b"").unwrap().program;
            let mut out = vec![0u32; 1 << 14];
            let mut pinned_values = |steady: u32, changing: u32| -> Vec<u64> {
                let view = MemoryView { address: out.as_mut_ptr() as usize, size: 4 * out.len(), read_only: false };
                let range =
                    NdRange { dimensions: 1, offset: [0; 3], global: [out.len(), 1, 1], local: Some([64, 1, 1]) };
                let values = [steady, changing].map(u32::to_ne_bytes);
                let arguments = [Argument::Buffer(view), Argument::Value(&values[0]), Argument::Value(&values[1])];
                // SAFETY: `out` outlives the launch, and is read only once that has run.
                let launch =
                    unsafe { Launch::new(&program.kernels()[0], &range, &arguments, &Default::default()) }.unwrap();
                launch.run(0..launch.units());
                assert!(
                    (0..).zip(&out).all(|(id, &value)| value == id % steady + id / changing),
                    "{steady}, {changing}"
                );
                assert!(launch.contest.is_some(), "the contest ended before it tried any value");
                let codes = launch.narrower.iter().map(|other| &other.code).chain([&launch.code]);
                codes.flat_map(|code| &code.variant.pins).map(|pin| pin.value).collect()
            };
            for steady in [100, 300] {
                let mut launches = (1..).map(|changing| pinned_values(steady, changing));
                assert_eq!(launches.find(|values| !values.is_empty()), Some(vec![steady.into()]));
            }
        }
    }

    #[test]
    fn a_running_launch_can_record_its_score_while_a_rival_compiles() {
        let source = b"kernel void k(global uint* out, uint n) { *out = (uint)get_global_id(0) % n; }";
        let program = Program::build(source, b"").unwrap().program;
        let range = NdRange { dimensions: 1, offset: [0; 3], global: [64, 1, 1], local: None };
        let null = MemoryView { address: 0, size: 0, read_only: false };
        let arguments = [Argument::Buffer(null), Argument::Value(&[7, 0, 0, 0])];
        // SAFETY: a null buffer has no bytes.
        let launch = unsafe { Launch::new(&program.kernels()[0], &range, &arguments, &Default::default()) }.unwrap();
        launch.run(0..launch.units());
        let (contest, mut was_locked) = (launch.contest.as_ref().unwrap(), None);
        contest.entrants(&launch.fields, super::LARGE_LAUNCH_ITEMS, |_| {
            was_locked = Some(contest.0.is_locked());
            None
        });
        assert_eq!(was_locked, Some(false));
    }

    #[test]
    fn a_launch_that_is_too_small_to_share_ends_the_contest() {
        let source = b"kernel void k(global int* runs) {
            int id = get_global_id(0), at = id;
            for (int i = 0; i < 8000; i++) at = (at * 3 + min(runs[at], 0)) % 8;
            runs[at]++;
        }";
        assert!(!settle(&Program::build(source, b"").unwrap().program.kernels()[0], [8, 1, 1]).is_empty());
    }
}
