//! What the autotuner decides, for variants that have no code and timings that are made up.

#![forbid(unsafe_code)]

use crate::abi::Geometry;
use crate::compiler::{Candidate, Choice, Loops, SpecializationCandidate, Speculation};
use crate::jit::autotuner::{Autotuner, Selection};
use crate::jit::sampling::{Timing, Timings};
use crate::jit::thresholds::*;
use crate::jit::variant::Variant;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

const COMPILE_TIME: Duration = Duration::from_millis(10);
const TIER_UP_TIME: Duration = COMPILE_TIME.saturating_mul(TIER_UP_FACTOR);
const INSTANT: Duration = Duration::from_nanos(1);
const GEOMETRY: Geometry = Geometry::Flat { lane_dimension: 1 };
const DIVISOR: SpecializationCandidate = SpecializationCandidate { offset: 0, bytes: 1, only_if_small: false };
const TRIP_COUNT: SpecializationCandidate = SpecializationCandidate { offset: 1, bytes: 1, only_if_small: true };

/// A kernel whose arguments are one byte each: [`DIVISOR`] and [`TRIP_COUNT`].
struct Simulation {
    tuner: Arc<Autotuner<()>>,
    arguments: [u8; 2],
    items: usize,
}

fn variant(choice: &Choice, candidates: &[Candidate], scalars: &[SpecializationCandidate]) -> Arc<Variant<()>> {
    Arc::new(Variant {
        code: (),
        choice: choice.clone(),
        geometry: GEOMETRY,
        unit_rows: 1,
        lanes: choice.lanes.unwrap_or(8).into(),
        loops: Loops::None,
        candidates: candidates.into(),
        specialization_candidates: scalars.into(),
        compile_time: COMPILE_TIME,
    })
}

impl Simulation {
    fn new(candidates: &[Candidate], scalars: &[SpecializationCandidate]) -> Simulation {
        let tuner = Autotuner::new("k", variant(&Choice::default(), candidates, scalars));
        Simulation { tuner, arguments: [7, 9], items: MIN_EAGER_ITEMS - 1 }
    }

    fn select(&self) -> Selection<()> {
        self.tuner.select(&self.arguments, self.items, |choice| Poll::Ready(Some(variant(choice, &[], &[]))))
    }

    /// One launch, which measures `timings`. Returns what the next one gets.
    fn launch(&self, timings: Timings) -> Selection<()> {
        let Selection { current, candidate, .. } = self.select();
        self.tuner.record(&current, candidate.as_ref(), timings);
        self.select()
    }

    fn run_for(&self, time: Duration) -> Selection<()> {
        self.launch(Timings::of_current(time))
    }

    #[track_caller]
    fn assert_tiers_up_after(&self, time: Duration) -> Choice {
        assert!(self.run_for(time - INSTANT).candidate.is_none(), "a candidate before {time:?}");
        self.run_for(INSTANT).candidate.expect("a candidate").choice.clone()
    }
}

/// Just enough samples for a comparison, in which the candidate takes `ratio` times as long for each unit.
fn sampled(ratio: f64) -> Timings {
    Timings {
        current: Timing { time: 3 * MIN_SAMPLED_TIME, units: 300, samples: 3 * MIN_CANDIDATE_SAMPLES },
        candidate: Timing { time: MIN_SAMPLED_TIME.mul_f64(ratio), units: 100, samples: MIN_CANDIDATE_SAMPLES },
    }
}

fn values(choice: &Choice) -> Vec<u64> {
    choice.constants.iter().map(|constant| constant.value).collect()
}

#[test]
fn a_kernel_without_candidates_is_not_timed() {
    assert!(Simulation::new(&[], &[]).select().tuner.is_none());
}

#[test]
fn a_candidate_is_compiled_at_the_tier_up_threshold_in_the_current_geometry() {
    let choice = Simulation::new(&[Candidate::Lanes(4)], &[]).assert_tiers_up_after(TIER_UP_TIME);
    let speculation = Speculation::WhereItPays;
    assert_eq!(
        choice,
        Choice { geometry: Some(GEOMETRY), unit_rows: Some(1), lanes: Some(4), speculation, ..Choice::default() }
    );
}

#[test]
fn a_last_resort_waits_longer() {
    let choice =
        Simulation::new(&[Candidate::LastResort], &[]).assert_tiers_up_after(LAST_RESORT_FACTOR * TIER_UP_TIME);
    assert_eq!(choice.lanes, Some(1));
    Simulation::new(&[Candidate::LastResort], &[DIVISOR]).assert_tiers_up_after(TIER_UP_TIME);
}

#[test]
fn a_large_launch_gets_only_its_first_candidate_early_and_only_a_promising_one() {
    let large = |candidates, scalars| Simulation { items: MIN_EAGER_ITEMS, ..Simulation::new(candidates, scalars) };
    for kernel in [large(&[Candidate::Speculation], &[]), large(&[Candidate::Speculation], &[DIVISOR])] {
        kernel.assert_tiers_up_after(INSTANT);
    }
    large(&[Candidate::Lanes(4)], &[]).assert_tiers_up_after(TIER_UP_TIME);
    Simulation::new(&[Candidate::Speculation], &[]).assert_tiers_up_after(TIER_UP_TIME);

    let kernel = large(&[Candidate::Speculation], &[DIVISOR]);
    kernel.run_for(INSTANT);
    kernel.launch(sampled(2.0));
    kernel.assert_tiers_up_after(TIER_UP_TIME);
}

#[test]
fn a_faster_candidate_wins_but_fewer_lanes_need_a_margin() {
    let margin = MAX_WINNING_RATIO_FOR_FEWER_LANES;
    for (candidate, ratio, wins) in [
        (Candidate::Speculation, 0.99, true),
        (Candidate::Speculation, 1.01, false),
        (Candidate::Lanes(4), margin - 0.01, true),
        (Candidate::Lanes(4), margin + 0.01, false),
        (Candidate::Lanes(16), 0.99, true),
        (Candidate::Lanes(16), 1.01, false),
    ] {
        let kernel = Simulation::new(&[candidate], &[]);
        let choice = kernel.assert_tiers_up_after(TIER_UP_TIME);
        let after = kernel.launch(sampled(ratio));
        assert_eq!(after.current.choice, if wins { choice } else { Choice::default() }, "{candidate:?}, {ratio}");
        assert!(after.candidate.is_none() && after.tuner.is_none());
    }
}

#[test]
fn codes_are_compared_only_with_enough_time_and_samples() {
    let timing = |time, samples| Timing { time, units: 1, samples };
    for (time, samples) in
        [(MIN_SAMPLED_TIME - INSTANT, MIN_CANDIDATE_SAMPLES), (MIN_SAMPLED_TIME, MIN_CANDIDATE_SAMPLES - 1)]
    {
        let kernel = Simulation::new(&[Candidate::Speculation], &[]);
        kernel.run_for(TIER_UP_TIME);
        let almost = Timings { current: timing(time, 1), candidate: timing(Duration::ZERO, samples) };
        assert!(kernel.launch(almost).candidate.is_some());
        assert!(kernel.launch(Timings { candidate: timing(INSTANT, 1), ..Timings::default() }).candidate.is_none());
    }
}

#[test]
fn candidates_come_in_order_and_each_builds_on_the_winner() {
    let kernel = Simulation::new(&[Candidate::Lanes(4), Candidate::Lanes(2), Candidate::Speculation], &[]);
    for (lanes, ratio) in [(4, 0.5), (2, 2.0), (4, 2.0)] {
        assert_eq!(kernel.assert_tiers_up_after(TIER_UP_TIME).lanes, Some(lanes));
        kernel.launch(sampled(ratio));
    }
    assert!(kernel.select().tuner.is_none());
}

#[test]
fn only_stable_arguments_and_short_trip_counts_become_constants() {
    let short = MAX_SPECIALIZED_TRIP_COUNT as u8;
    for (first, later, expected) in [
        ([200, short], [200, short], vec![200, short.into()]),
        ([200, short + 1], [200, short + 1], vec![200]),
        ([7, 9], [8, 9], vec![9]),
    ] {
        let mut kernel = Simulation { arguments: first, ..Simulation::new(&[], &[DIVISOR, TRIP_COUNT]) };
        kernel.select();
        kernel.arguments = later;
        assert_eq!(values(&kernel.assert_tiers_up_after(TIER_UP_TIME)), expected);
    }
}

#[test]
fn a_changed_argument_withdraws_specialized_code_and_backs_off() {
    for has_won in [false, true] {
        let mut kernel = Simulation::new(&[], &[DIVISOR]);
        for round in 0..3 {
            let choice = kernel.assert_tiers_up_after(TIER_UP_TIME * BACK_OFF_FACTOR.pow(round));
            assert_eq!(values(&choice), [kernel.arguments[0].into()]);
            if has_won {
                assert_eq!(kernel.launch(sampled(0.5)).current.choice, choice);
            }
            kernel.arguments[0] += 1;
            let after = kernel.select();
            assert!(after.current.choice == Choice::default() && after.candidate.is_none());
        }
    }
}

#[test]
fn one_long_sample_of_each_code_is_enough() {
    let kernel = Simulation::new(&[Candidate::Lanes(4)], &[]);
    kernel.run_for(TIER_UP_TIME);
    let sample = |time| Timing { time, units: 1, samples: 1 };
    assert!(kernel.launch(Timings { candidate: sample(MAX_CANDIDATE_TIME), ..Timings::default() }).candidate.is_some());
    let after = kernel.launch(Timings { current: sample(2 * MAX_CANDIDATE_TIME), ..Timings::default() });
    assert_eq!((after.current.lanes, after.candidate.is_some()), (4, false));
}

#[test]
fn the_timings_of_an_earlier_selection_are_dropped() {
    let kernel = Simulation::new(&[Candidate::Lanes(4), Candidate::Lanes(2)], &[]);
    let earlier = kernel.run_for(TIER_UP_TIME);
    kernel.launch(sampled(2.0));
    kernel.run_for(TIER_UP_TIME);
    kernel.tuner.record(&earlier.current, earlier.candidate.as_ref(), sampled(0.1));
    assert_eq!(kernel.select().candidate.map(|candidate| candidate.lanes), Some(2));
}

#[test]
fn a_candidate_that_fails_to_compile_is_skipped() {
    let kernel = Simulation::new(&[Candidate::Lanes(4), Candidate::Lanes(2)], &[]);
    kernel.tuner.record(&kernel.select().current, None, Timings::of_current(TIER_UP_TIME));
    assert!(kernel.tuner.select(&[], 1, |_| Poll::Ready(None)).candidate.is_none());
    assert_eq!(kernel.assert_tiers_up_after(TIER_UP_TIME).lanes, Some(2));
}

#[test]
fn a_candidate_is_polled_for_until_it_is_ready_or_its_constants_change() {
    let mut kernel = Simulation::new(&[], &[DIVISOR]);
    kernel.tuner.record(&kernel.select().current, None, Timings::of_current(TIER_UP_TIME));
    let poll = |kernel: &Simulation| {
        let mut asked = None;
        let selection = kernel.tuner.select(&kernel.arguments, 1, |choice| {
            asked = Some(values(choice));
            Poll::Pending
        });
        assert!(selection.candidate.is_none() && selection.tuner.is_some());
        asked
    };
    assert_eq!([poll(&kernel), poll(&kernel)], [Some(vec![7]), Some(vec![7])]);
    kernel.arguments[0] += 1;
    assert_eq!(poll(&kernel), None);
}

#[test]
fn a_restored_tuner_starts_on_the_winner_and_repeats_no_trial() {
    for (ratio, expected) in [(0.5, vec![7]), (2.0, vec![])] {
        let kernel = Simulation::new(&[], &[DIVISOR]);
        assert!(kernel.run_for(TIER_UP_TIME).verdict.is_none());
        let verdict = kernel.launch(sampled(ratio)).verdict.expect("a verdict");
        let tuner = Autotuner::restore("k", *verdict, |choice| Some(variant(choice, &[], &[DIVISOR]))).unwrap();
        let mut restored = Simulation { tuner, ..kernel };
        let first = restored.select();
        assert_eq!((values(&first.current.choice), first.tuner.is_some()), (expected, false));
        restored.arguments[0] += 1;
        assert_eq!(values(&restored.select().current.choice), []);
    }
}

#[test]
fn a_restored_tuner_goes_on_with_the_candidates_that_are_left() {
    let kernel = Simulation::new(&[Candidate::Lanes(4), Candidate::Lanes(2)], &[]);
    kernel.run_for(TIER_UP_TIME);
    let verdict = kernel.launch(sampled(0.5)).verdict.expect("a verdict");
    let tuner = Autotuner::restore("k", *verdict, |choice| Some(variant(choice, &[], &[]))).unwrap();
    let restored = Simulation { tuner, ..kernel };
    assert_eq!(restored.select().current.lanes, 4);
    assert_eq!(restored.assert_tiers_up_after(TIER_UP_TIME).lanes, Some(2));
}

#[test]
fn one_long_launch_is_enough_to_try_constants_until_some_have_been_withdrawn() {
    let mut kernel = Simulation { items: 0, ..Simulation::new(&[], &[DIVISOR]) };
    kernel.assert_tiers_up_after(TIER_UP_TIME);
    kernel.arguments[0] += 1;
    assert!(kernel.run_for(TIER_UP_TIME * BACK_OFF_FACTOR).candidate.is_none());
    kernel.items = 1;
    assert!(kernel.select().candidate.is_some());
}

#[test]
fn a_hopeless_candidate_is_dropped_early() {
    for (ratio, samples, is_dropped) in [
        (HOPELESS_RATIO + 0.1, MIN_HOPELESS_SAMPLES, true),
        (HOPELESS_RATIO - 0.1, MIN_HOPELESS_SAMPLES, false),
        (HOPELESS_RATIO + 0.1, MIN_HOPELESS_SAMPLES - 1, false),
    ] {
        let kernel = Simulation::new(&[Candidate::Lanes(1)], &[]);
        kernel.run_for(TIER_UP_TIME);
        let mut timings = sampled(ratio);
        timings.candidate.samples = samples;
        assert_eq!(kernel.launch(timings).candidate.is_none(), is_dropped, "{ratio}, {samples}");
    }
}
