//! Real kernels under the autotuner, on a fake clock.

use crate::jit::clock::Clock;
use crate::jit::thresholds::MAX_UNSAMPLED_TIME;
use crate::jit::{Argument, Kernel, Launch, LaunchOptions, MemoryView, NdRange, Outcome, Program};
use std::cell::Cell;
use std::time::Duration;

/// What each compile, each sample and each run without a candidate seems to take.
const TICK: Duration = MAX_UNSAMPLED_TIME.checked_div(10).unwrap();
/// Far more than tuning takes on that clock.
const MAX_LAUNCHES: u32 = 100;

fn tick() -> Duration {
    thread_local!(static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) });
    NOW.replace(NOW.get() + TICK)
}

fn kernel(source: &str) -> Kernel {
    let mut kernel = Kernel::new(&Program::build(source.as_bytes(), b"").unwrap().program.kernels()[0]);
    kernel.clock = Clock { wall: tick, thread: tick };
    kernel
}

/// Runs a kernel that takes `data` and then `values`, in two parts.
fn run(kernel: &Kernel, range: &NdRange, data: &mut [u32], values: &[u32]) -> Launch {
    let view = MemoryView { address: data.as_mut_ptr() as usize, size: size_of_val(data), read_only: false };
    let values: Vec<_> = values.iter().map(|value| value.to_ne_bytes()).collect();
    let arguments: Vec<_> =
        [Argument::Buffer(view)].into_iter().chain(values.iter().map(|it| Argument::Value(it))).collect();
    // SAFETY: the launch runs only here, while `data` is borrowed.
    let launch = unsafe { Launch::new(kernel, range, &arguments, &LaunchOptions::default()) }.unwrap();
    launch.run(launch.units() / 3..launch.units());
    launch.run(0..launch.units() / 3);
    assert_eq!(launch.finish(), Outcome::default());
    launch
}

/// Launches a kernel that counts each work-item's runs, until tuning is over. Returns the lanes of the current code and
/// the candidate, for each launch that had both.
fn settle(kernel: &Kernel, global: [usize; 3]) -> Vec<(u64, u64)> {
    let mut runs = vec![0; global.iter().product()];
    let range = NdRange { dimensions: 2, offset: [0; 3], global, local: None };
    let mut pairs = Vec::new();
    for launches in 1..=MAX_LAUNCHES {
        let launch = run(kernel, &range, &mut runs, &[]);
        assert!(runs.iter().all(|&count| count == launches), "launch {launches} on {} lanes", launch.lanes());
        pairs.extend(launch.candidate.map(|candidate| (launch.current.variant.lanes, candidate.variant.lanes)));
        if launch.tuner.is_none() {
            return pairs;
        }
    }
    panic!("tuning is not over after {MAX_LAUNCHES} launches")
}

#[test]
fn each_work_item_runs_once_whether_the_candidate_is_narrower_or_wider() {
    let scattered = "runs[(int)((long)id * 7919 % (101 * 67))]++;";
    let along_a_row = "for (int k = id * get_work_dim() / 2; k <= id; k++) runs[k]++;";
    for (body, order) in [(scattered, std::cmp::Ordering::Less), (along_a_row, std::cmp::Ordering::Greater)] {
        let source =
            format!("kernel void k(global int* runs) {{ int id = get_global_id(1) * 101 + get_global_id(0); {body} }}");
        let pairs = settle(&kernel(&source), [101, 67, 1]);
        assert!(pairs.iter().any(|(current, candidate)| candidate.cmp(current) == order), "{body}: {pairs:?}");
    }
}

#[test]
fn only_stable_arguments_are_compiled_in_and_only_while_they_hold() {
    for barrier in ["", "barrier(CLK_LOCAL_MEM_FENCE);"] {
        let kernel = kernel(&format!(
            "kernel void k(global uint* out, uint stable, uint changing) {{
                uint id = get_global_id(0); {barrier}
                out[id] = id % stable + id / changing;
            }}"
        ));
        let mut out = vec![0; 1 << 14];
        let range = NdRange { dimensions: 1, offset: [0; 3], global: [out.len(), 1, 1], local: Some([64, 1, 1]) };
        let mut constants = |stable: u32, changing: u32| -> Vec<u64> {
            let launch = run(&kernel, &range, &mut out, &[stable, changing]);
            assert!((0..).zip(&out).all(|(id, &value)| value == id % stable + id / changing), "{stable}, {changing}");
            assert!(launch.tuner.is_some(), "tuning ended before it tried any value");
            let codes = launch.candidate.as_deref().into_iter().chain([&launch.current]);
            codes.flat_map(|bound| &bound.variant.choice.constants).map(|constant| constant.value).collect()
        };
        for stable in [100, 300] {
            let mut launches = (1..=MAX_LAUNCHES).map(|changing| constants(stable, changing));
            assert_eq!(launches.find(|values| !values.is_empty()), Some(vec![stable.into()]));
        }
    }
}

#[test]
fn a_launch_that_is_too_small_to_share_ends_the_tuning() {
    let source = "kernel void k(global int* runs) {
        int id = get_global_id(0), at = id;
        for (int i = 0; i < 8000; i++) at = (at * 3 + min(runs[at], 0)) % 8;
        runs[at]++;
    }";
    assert!(!settle(&kernel(source), [8, 1, 1]).is_empty());
}
