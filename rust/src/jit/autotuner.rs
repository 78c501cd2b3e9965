//! Settles by measurement which code a kernel runs, where that depends on its data.
//!
//! Once the current code has run for a while, measured in its own compile time, a candidate is compiled: first with
//! speculation and with the arguments that have kept their values as constants, and then for other numbers of lanes.
//! The two share the work of the same launches, and the faster one stays. Every work-item still runs exactly once, and
//! computes the same in any code.
//!
//! The autotuner only decides. It reads no clock and runs no code: launches [record](Autotuner::record) their timings.

#![forbid(unsafe_code)]

use super::sampling::Timings;
use super::thresholds::*;
use super::variant::Variant;
use crate::compiler::{Candidate, Choice, SpecializationCandidate, SpecializationConstant, Speculation};
use crate::exec::Code;
use crate::sys::sync::{Mutex, MutexGuard};
use std::sync::Arc;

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
    candidate: Option<Arc<Variant<C>>>,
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
}

impl<C> Autotuner<C> {
    pub fn new(name: &str, first: Arc<Variant<C>>) -> Arc<Self> {
        let state = State {
            general: Best::new(first),
            specialized: None,
            candidate: None,
            profile: ValueProfile::NotStarted,
            tier_up_factor: TIER_UP_FACTOR,
            has_had_candidate: false,
            timings: Timings::default(),
        };
        Arc::new(Autotuner { name: name.into(), state: Mutex::new(state) })
    }

    /// The code for a launch on so many `items`. Calls `compile` if a new candidate is due. Calls for one autotuner must
    /// take turns.
    pub fn select(
        self: &Arc<Self>,
        argument_block: &[u8],
        items: usize,
        compile: impl FnOnce(&Choice) -> Option<Arc<Variant<C>>>,
    ) -> Selection<C> {
        let mut state = self.state.lock();
        state.observe(argument_block);
        state.compare(&self.name);
        if state.candidate.is_none()
            && state.is_due(items)
            && let Some(choice) = state.next_candidate()
        {
            // Running launches record their timings meanwhile, and must not wait for the compiler.
            let candidate = MutexGuard::unlocked(&mut state, || compile(&choice));
            (state.candidate, state.timings) = (candidate, Timings::default());
            state.has_had_candidate = true;
        }
        let is_open = state.candidate.is_some()
            || !state.current().untried.is_empty()
            || matches!(state.profile, ValueProfile::Stable(_));
        Selection {
            current: state.current().variant.clone(),
            candidate: state.candidate.clone(),
            tuner: is_open.then(|| self.clone()),
        }
    }

    /// The choice that has all the specialization candidates as constants.
    pub fn fully_specialized(&self, argument_block: &[u8]) -> Choice {
        let general = &self.state.lock().general.variant;
        Choice { constants: constants(&general.specialization_candidates, argument_block), ..general.settled_choice() }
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
        if !variants.flat_map(|variant| &variant.choice.constants).all(holds) {
            (self.specialized, self.candidate, self.timings) = (None, None, Timings::default());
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
        if matches!(&self.profile, ValueProfile::Stable(constants) if constants.is_empty()) {
            self.profile = ValueProfile::Over;
        }
    }

    /// Whether the kernel has earned the time that compiling a candidate takes.
    fn is_due(&mut self, items: usize) -> bool {
        let (time, factor) = (self.timings.current.time, self.tier_up_factor);
        let is_promising = matches!(self.profile, ValueProfile::Stable(_))
            || self.general.untried.last() == Some(&Candidate::Speculation);
        let is_eager = !self.has_had_candidate && is_promising && items >= MIN_EAGER_ITEMS && !time.is_zero();
        is_eager || time >= self.current().variant.compile_time.saturating_mul(factor)
    }

    fn next_candidate(&mut self) -> Option<Choice> {
        let profile = std::mem::replace(&mut self.profile, ValueProfile::Over);
        let Best { variant, untried } = self.current();
        let choice = Choice { speculation: Speculation::WhereItPays, ..variant.settled_choice() };
        Some(match profile {
            ValueProfile::Stable(constants) => Choice { constants, ..choice },
            _ => match untried.pop()? {
                Candidate::Speculation => choice,
                Candidate::Lanes(lanes) => Choice { lanes: Some(lanes), ..choice },
            },
        })
    }

    /// Once both codes have enough samples, promotes the candidate if it is faster, and drops it if not.
    fn compare(&mut self, name: &str) {
        let timings = self.timings;
        if self.candidate.is_some() && timings.candidate.samples == 0 && timings.current.time >= MAX_UNSAMPLED_TIME {
            // No other candidate would get a sample either.
            self.candidate = None;
            self.current().untried.clear();
        }
        let has_enough = timings.current.time + timings.candidate.time >= MIN_SAMPLED_TIME
            && timings.candidate.samples >= MIN_CANDIDATE_SAMPLES;
        let Some(candidate) = self.candidate.take_if(|_| has_enough) else { return };
        let ratio = timings.candidate.seconds_per_unit() / timings.current.seconds_per_unit();
        let current = &self.current().variant;
        log::debug!("{name} takes {ratio:.2} times as long {} as {}", candidate.describe(), current.describe());
        if ratio < if candidate.choice.lanes == current.choice.lanes { 1.0 } else { MAX_WINNING_RATIO_FOR_LANES } {
            match candidate.choice.constants == current.choice.constants {
                true => self.current().variant = candidate,
                false => self.specialized = Some(Best::new(candidate)),
            }
        }
        self.timings = Timings::default();
    }
}

/// The values of those `candidates` that are worth compiling in.
fn constants(candidates: &[SpecializationCandidate], argument_block: &[u8]) -> Vec<SpecializationConstant> {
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
