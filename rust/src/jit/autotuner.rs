//! Settles by measurement which code a kernel runs, where that depends on its data.
//!
//! Once the current code has run for a while, measured in its own compile time, a candidate is compiled: first with
//! speculation and with the arguments that have kept their values as constants, and then for other numbers of lanes.
//! The two share the work of the same launches, and the faster one stays. Every work-item still runs exactly once, and
//! computes the same in any code.
//!
//! The autotuner only decides. It reads no clock and runs no code: launches [record](Autotuner::record) their timings.
//! It never waits: a candidate that is still compiling is asked for again at the next launch or slice.

#![forbid(unsafe_code)]

use super::sampling::Timings;
use super::thresholds::*;
use super::variant::Variant;
use crate::compiler::{Candidate, Choice, SpecializationCandidate, SpecializationConstant, Speculation};
use crate::exec::Code;
use crate::sys::sync::Mutex;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::task::Poll;

pub struct Autotuner<C = Arc<Code>> {
    /// The kernel's, for the log.
    name: String,
    state: Mutex<State<C>>,
}

struct State<C> {
    /// Serves any launch of the spec.
    general: Best<C>,
    /// Has constants and has beaten `general`. It is withdrawn at the first launch that has other values.
    specialized: Option<Best<C>>,
    /// The next candidate, while it compiles.
    pending: Option<Choice>,
    candidate: Option<Arc<Variant<C>>>,
    /// Those of the last candidate with new constants that was judged. They are not tried again.
    judged_constants: Vec<SpecializationConstant>,
    /// The selections that the candidate has been in.
    rounds: u64,
    profile: ValueProfile,
    /// Starts as [`TIER_UP_FACTOR`], and backs off.
    tier_up_factor: u32,
    has_had_candidate: bool,
    /// Since the last change of the current code or the candidate.
    timings: Timings,
}

/// The fastest variant so far for one set of constants.
struct Best<C> {
    variant: Arc<Variant<C>>,
    /// The most promising last.
    untried: Vec<Candidate>,
}

/// Which of the specialization candidates keep their values from launch to launch.
enum ValueProfile {
    NotStarted,
    /// These have held in every launch since the profile was started.
    Stable(Vec<SpecializationConstant>),
    /// None has held, or those that did have been tried.
    Over,
}

/// The code for one launch.
pub struct Selection<C = Arc<Code>> {
    pub current: Arc<Variant<C>>,
    pub candidate: Option<Arc<Variant<C>>>,
    /// `None` once there is nothing left to learn.
    pub tuner: Option<Arc<Autotuner<C>>>,
    /// How often the candidate has been selected before.
    pub round: u64,
    /// Present if a candidate has just been judged.
    pub verdict: Option<Box<Verdict>>,
}

/// What the autotuner has learned, for a later process to go on from.
#[derive(Serialize, Deserialize)]
pub struct Verdict {
    /// Each choice with the candidates that it has not met yet.
    general: (Choice, Vec<Candidate>),
    specialized: Option<(Choice, Vec<Candidate>)>,
    judged_constants: Vec<SpecializationConstant>,
}

impl<C> Selection<C> {
    pub fn only(current: Arc<Variant<C>>) -> Self {
        Selection { current, candidate: None, tuner: None, round: 0, verdict: None }
    }

    /// The code with the most lanes. Each of its units is whole units of the other.
    pub fn widest(&self) -> &Variant<C> {
        self.candidate.as_ref().filter(|candidate| candidate.lanes > self.current.lanes).unwrap_or(&self.current)
    }
}

impl<C> Autotuner<C> {
    pub fn new(name: &str, first: Arc<Variant<C>>) -> Arc<Self> {
        let state = State {
            general: Best::new(first),
            specialized: None,
            pending: None,
            candidate: None,
            judged_constants: Vec::new(),
            rounds: 0,
            profile: ValueProfile::NotStarted,
            tier_up_factor: TIER_UP_FACTOR,
            has_had_candidate: false,
            timings: Timings::default(),
        };
        Arc::new(Autotuner { name: name.into(), state: Mutex::new(state) })
    }

    /// `None` if `load` lacks one of the winners.
    pub fn restore(
        name: &str,
        verdict: Verdict,
        load: impl Fn(&Choice) -> Option<Arc<Variant<C>>>,
    ) -> Option<Arc<Self>> {
        let best = |(choice, untried)| Some(Best { variant: load(&choice)?, untried });
        let general = best(verdict.general)?;
        let specialized = verdict.specialized.map_or(Some(None), |it| best(it).map(Some))?;
        let tuner = Autotuner::new(name, general.variant.clone());
        let mut state = tuner.state.lock();
        if specialized.is_some() {
            state.profile = ValueProfile::Over;
        }
        (state.general, state.specialized) = (general, specialized);
        (state.judged_constants, state.has_had_candidate) = (verdict.judged_constants, true);
        drop(state);
        Some(tuner)
    }

    /// The code for a launch on so many `new_items`, or with 0 for a later slice of one.
    ///
    /// `compile` is polled for the candidate that is due. It must not block, and gives `None` if that has failed.
    pub fn select(
        self: &Arc<Self>,
        argument_block: &[u8],
        new_items: usize,
        compile: impl FnOnce(&Choice) -> Poll<Option<Arc<Variant<C>>>>,
    ) -> Selection<C> {
        let mut state = self.state.lock();
        state.observe(argument_block);
        let verdict = state.compare(&self.name).then(|| Box::new(state.verdict()));
        if state.candidate.is_none() && state.pending.is_none() && state.is_due(new_items) {
            state.pending = state.next_candidate();
            state.has_had_candidate |= state.pending.is_some();
        }
        state.rounds += 1;
        if let Some(Poll::Ready(candidate)) = state.pending.as_ref().map(compile) {
            (state.pending, state.candidate, state.timings, state.rounds) = (None, candidate, Timings::default(), 0);
        }
        let is_open = state.candidate.is_some()
            || state.pending.is_some()
            || !state.current().untried.is_empty()
            || matches!(state.profile, ValueProfile::Stable(_));
        Selection {
            current: state.current().variant.clone(),
            candidate: state.candidate.clone(),
            tuner: is_open.then(|| self.clone()),
            round: state.rounds,
            verdict,
        }
    }

    /// Counts what a launch of these variants measured, unless the autotuner has gone on to others since.
    pub fn record(&self, current: &Arc<Variant<C>>, candidate: Option<&Arc<Variant<C>>>, timings: Timings) {
        let mut state = self.state.lock();
        if Arc::ptr_eq(current, &state.current().variant)
            && candidate.map(Arc::as_ptr) == state.candidate.as_ref().map(Arc::as_ptr)
        {
            state.timings.current.add(timings.current);
            state.timings.candidate.add(timings.candidate);
        }
    }
}

impl<C> Best<C> {
    fn new(variant: Arc<Variant<C>>) -> Self {
        Best { untried: variant.candidates.iter().rev().copied().collect(), variant }
    }
}

impl<C> State<C> {
    fn current(&mut self) -> &mut Best<C> {
        self.specialized.as_mut().unwrap_or(&mut self.general)
    }

    /// Withdraws the code whose constants this launch contradicts, and brings the value profile up to date.
    fn observe(&mut self, argument_block: &[u8]) {
        let holds = |it: &SpecializationConstant| *it == read(it.offset, it.bytes, argument_block);
        let variants = self.specialized.iter().map(|best| &best.variant).chain(&self.candidate);
        let choices = variants.map(|variant| &variant.choice).chain(&self.pending);
        if !choices.flat_map(|choice| &choice.constants).all(holds) {
            (self.specialized, self.pending, self.candidate, self.timings) = (None, None, None, Timings::default());
            self.judged_constants.clear();
            self.profile = ValueProfile::NotStarted;
            self.tier_up_factor = self.tier_up_factor.saturating_mul(BACK_OFF_FACTOR);
        }
        match &mut self.profile {
            ValueProfile::NotStarted => {
                let all = constants(&self.general.variant.specialization_candidates, argument_block);
                self.profile = ValueProfile::Stable(all);
            }
            ValueProfile::Stable(constants) => constants.retain(holds),
            ValueProfile::Over => {}
        }
        if matches!(&self.profile, ValueProfile::Stable(constants) if constants.is_empty() || *constants == self.judged_constants)
        {
            self.profile = ValueProfile::Over;
        }
    }

    /// Whether the kernel has earned the time that compiling a candidate takes.
    fn is_due(&mut self, items: usize) -> bool {
        let (time, factor) = (self.timings.current.time, self.tier_up_factor);
        // Within one launch all arguments look stable. Once that has proved wrong, it takes a second launch to tell.
        if items == 0 && factor > TIER_UP_FACTOR && matches!(self.profile, ValueProfile::Stable(_)) {
            return false;
        }
        let is_promising = matches!(self.profile, ValueProfile::Stable(_))
            || self.general.untried.last() == Some(&Candidate::Speculation);
        let is_eager = !self.has_had_candidate && is_promising && items >= MIN_EAGER_ITEMS && !time.is_zero();
        let is_long_shot = !is_promising && self.current().untried.last() == Some(&Candidate::LastResort);
        let factor = if is_long_shot { factor.saturating_mul(LAST_RESORT_FACTOR) } else { factor };
        is_eager || time >= self.current().variant.compile_time.saturating_mul(factor)
    }

    fn next_candidate(&mut self) -> Option<Choice> {
        let profile = std::mem::replace(&mut self.profile, ValueProfile::Over);
        let Best { variant, untried } = self.current();
        let choice = Choice { speculation: Speculation::WhereItPays, ..variant.settled_choice() };
        Some(match profile {
            ValueProfile::Stable(constants) => Choice { constants, ..choice },
            _ => Choice { lanes: untried.pop()?.lanes().or(choice.lanes), ..choice },
        })
    }

    /// Once both codes have enough samples, promotes the candidate if it is faster, and drops it if not. Says whether
    /// it has done either.
    fn compare(&mut self, name: &str) -> bool {
        let timings = self.timings;
        let has_enough = timings.current.samples > 0
            && timings.current.time + timings.candidate.time >= MIN_SAMPLED_TIME
            && (timings.candidate.samples >= MIN_CANDIDATE_SAMPLES || timings.candidate.time >= MAX_CANDIDATE_TIME);
        let Some(candidate) = self.candidate.take_if(|_| has_enough || timings.is_hopeless()) else { return false };
        if candidate.choice.constants != self.current().variant.choice.constants {
            self.judged_constants.clone_from(&candidate.choice.constants);
        }
        let ratio = timings.ratio();
        let current = &self.current().variant;
        log::debug!("{name} takes {ratio:.2} times as long {} as {}", candidate.describe(), current.describe());
        if ratio < if candidate.lanes < current.lanes { MAX_WINNING_RATIO_FOR_FEWER_LANES } else { 1.0 } {
            match candidate.choice.constants == current.choice.constants {
                true => self.current().variant = candidate,
                false => self.specialized = Some(Best::new(candidate)),
            }
        }
        self.timings = Timings::default();
        true
    }

    fn verdict(&self) -> Verdict {
        let of = |best: &Best<C>| (best.variant.choice.clone(), best.untried.clone());
        let (general, specialized) = (of(&self.general), self.specialized.as_ref().map(of));
        Verdict { general, specialized, judged_constants: self.judged_constants.clone() }
    }
}

/// The values of those `candidates` that are worth compiling in.
pub fn constants(candidates: &[SpecializationCandidate], argument_block: &[u8]) -> Vec<SpecializationConstant> {
    let constant = |candidate: &SpecializationCandidate| {
        let constant = read(candidate.offset, candidate.bytes, argument_block);
        (!candidate.only_if_small || constant.value <= MAX_SPECIALIZED_TRIP_COUNT).then_some(constant)
    };
    candidates.iter().filter_map(constant).collect()
}

fn read(offset: u64, bytes: u64, argument_block: &[u8]) -> SpecializationConstant {
    let mut word = [0; 8];
    word[..bytes as usize].copy_from_slice(&argument_block[offset as usize..][..bytes as usize]);
    SpecializationConstant { offset, bytes, value: u64::from_le_bytes(word) }
}
