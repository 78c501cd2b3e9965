//! Real kernels under the autotuner.

use super::rig::{Rig, range};
use crate::jit::{NdRange, Outcome, Safety};
use std::cmp::Ordering;

/// Far more than tuning takes on the fake clock.
const MAX_LAUNCHES: u32 = 100;

const SCATTERED: &str = "runs[(int)((long)id * 7919 % (101 * 67))]++;";

fn counting(body: &str) -> Rig<'static> {
    let source =
        format!("kernel void k(global int* runs) {{ int id = get_global_id(1) * 101 + get_global_id(0); {body} }}");
    Rig { may_start_on_quick_code: false, ..Rig::new(&source) }
}

/// Launches a kernel that counts each work-item's runs, until tuning is over. Returns the lanes of the current code and
/// the candidate, for each slice that had both.
fn settle(rig: &Rig, range: NdRange) -> Vec<(u64, u64)> {
    let mut runs = vec![0; range.items()];
    let mut pairs = Vec::new();
    for launches in 1..=MAX_LAUNCHES {
        let ran = rig.run(&range, &mut runs, &[], 0);
        assert!(runs.iter().all(|&count| count == launches), "launch {launches}");
        assert_eq!(ran.outcome, Outcome::default());
        for slice in &ran.slices {
            pairs.extend(slice.candidate.as_ref().map(|it| (slice.current.variant.lanes, it.variant.lanes)));
        }
        if ran.last().tuner.is_none() {
            return pairs;
        }
    }
    panic!("tuning is not over after {MAX_LAUNCHES} launches")
}

#[test]
fn each_work_item_runs_once_whether_the_candidate_is_narrower_or_wider() {
    let along_a_row = "for (int k = id * get_work_dim() / 3; k <= id; k++) runs[k]++;";
    for (body, order) in [(SCATTERED, Ordering::Less), (along_a_row, Ordering::Greater)] {
        let pairs = settle(&counting(body), range([101, 67, 1], None));
        assert!(pairs.iter().any(|(current, candidate)| candidate.cmp(current) == order), "{body}: {pairs:?}");
    }
}

#[test]
fn strict_mode_a_timeout_and_printf_do_not_keep_a_kernel_from_being_tuned() {
    let (mut strict, mut interruptible) = (counting(SCATTERED), counting(SCATTERED));
    (strict.options.safety, interruptible.options.interruptible) = (Safety::Strict, true);
    for rig in [strict, interruptible, counting(&format!("{SCATTERED} if (runs[id] < 0) printf(\"never\");"))] {
        assert!(!settle(&rig, range([101, 67, 1], None)).is_empty());
    }
}

#[test]
fn a_candidate_joins_the_only_launch_of_a_kernel() {
    let (rig, mut runs) = (counting(SCATTERED), vec![0; 101 * 67]);
    let ran = rig.run(&range([101, 67, 1], None), &mut runs, &[], 0);
    assert!(runs.iter().all(|&count| count == 1));
    assert!(ran.slices[0].candidate.is_none() && ran.slices.iter().any(|slice| slice.candidate.is_some()));
}

#[test]
fn no_launch_waits_for_a_candidate() {
    let (rig, mut runs) = (counting(SCATTERED), vec![0; 101 * 67]);
    for _ in 0..3 {
        let ran = rig.run(&range([101, 67, 1], None), &mut runs, &[], usize::MAX);
        assert!(ran.slices.iter().all(|slice| slice.candidate.is_none()));
    }
    assert_eq!(rig.threads.run_all(), 1);
    assert!(rig.run(&range([101, 67, 1], None), &mut runs, &[], usize::MAX).slices[0].candidate.is_some());
}

#[test]
fn a_launch_is_not_cut_once_tuning_is_over() {
    let (rig, range) = (counting(SCATTERED), range([101, 67, 1], None));
    settle(&rig, range);
    assert_eq!(rig.run(&range, &mut [0; 101 * 67], &[], 0).slices.len(), 1);
}

#[test]
fn only_stable_arguments_are_compiled_in_and_only_while_they_hold() {
    for barrier in ["", "barrier(CLK_LOCAL_MEM_FENCE);"] {
        let mut rig = Rig::new(&format!(
            "kernel void k(global uint* out, uint stable, uint changing) {{
                uint id = get_global_id(0); {barrier}
                out[id] = id % stable + id / changing;
            }}"
        ));
        rig.may_start_on_quick_code = false;
        // Too few to be cut into slices.
        let mut out = vec![0; 128];
        let range = range([out.len(), 1, 1], Some([64, 1, 1]));
        let mut constants = |stable: u32, changing: u32| -> Vec<u64> {
            // A candidate that is asked for during a launch comes too late for it.
            rig.threads.run_all();
            let ran = rig.run(&range, &mut out, &[stable, changing], usize::MAX);
            assert!((0..).zip(&out).all(|(id, &value)| value == id % stable + id / changing), "{stable}, {changing}");
            let first = &ran.slices[0];
            assert!(first.tuner.is_some(), "tuning ended before it tried any value");
            let codes = first.candidate.as_deref().into_iter().chain([&first.current]);
            codes.flat_map(|bound| &bound.variant.choice.constants).map(|constant| constant.value).collect()
        };
        for stable in [100, 300] {
            let mut launches = (1..=MAX_LAUNCHES).map(|changing| constants(stable, changing));
            assert_eq!(launches.find(|values| !values.is_empty()), Some(vec![stable.into()]));
        }
    }
}

#[test]
fn launches_of_one_unit_take_turns_until_there_is_a_verdict() {
    let rig = counting(
        "int at = id;
        for (int i = 0; i < 8000; i++) at = (at * 3 + min(runs[at], 0)) % 8;
        runs[at]++;",
    );
    assert!(!settle(&rig, range([8, 1, 1], None)).is_empty());
}

#[test]
fn the_next_process_starts_on_the_winner_and_compiles_nothing() {
    let (cache, range) = (tempfile::tempdir().unwrap(), range([101, 67, 1], None));
    let process = || {
        let mut rig = Rig { may_start_on_quick_code: true, ..counting(SCATTERED) };
        rig.options.cache_dir = Some(cache.path());
        rig
    };
    let first_slice = |rig: &Rig| rig.run(&range, &mut [0; 101 * 67], &[], usize::MAX).slices.remove(0);
    let (earlier, later) = (process(), process());
    // Quick code has no tuner either.
    earlier.run(&range, &mut [0; 101 * 67], &[], 0);
    earlier.threads.run_all();
    assert!(!settle(&earlier, range).is_empty());
    let (winner, start) = (first_slice(&earlier), first_slice(&later));
    assert_eq!(start.current.variant.choice, winner.current.variant.choice);
    assert!(!start.is_quick() && start.tuner.is_none() && later.threads.pending() == 0);
}
