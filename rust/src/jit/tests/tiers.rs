//! When a launch starts on quick code, and how optimised code takes over.

#![forbid(unsafe_code)]

use super::rig::{Rig, range};
use crate::abi::Geometry;
use crate::jit::clock::Clock;
use crate::jit::thresholds::*;
use crate::jit::{NdRange, Outcome, Safety};
use std::sync::Arc;

const NEVER: usize = usize::MAX;

/// A kernel with a loop, which adds `n` to the element at `index`.
fn adding(index: &str, prologue: &str) -> Rig<'static> {
    Rig::new(&format!(
        "kernel void k(global uint* sums, uint n) {{
            int x = get_global_id(0) - get_global_offset(0), y = get_global_id(1), z = get_global_id(2);
            {prologue}
            for (uint k = 0; k < n; k++) sums[{index}] += k * k == k;
        }}"
    ))
}

#[test]
fn optimised_code_takes_over_in_mid_launch_in_any_geometry() {
    let (rows, columns) = ("(z * 70 + y) * 90 + x", "(z * 90 + x) * 70 + y");
    let (knows_groups, cooperates) = ("if (get_local_id(0) > 100) return;", "barrier(CLK_LOCAL_MEM_FENCE);");
    for (index, prologue, local, geometry) in [
        (rows, "", None, Geometry::Flat { lane_dimension: 0 }),
        (columns, "", None, Geometry::Flat { lane_dimension: 1 }),
        (columns, knows_groups, Some([5, 7, 1]), Geometry::Flat { lane_dimension: 1 }),
        (rows, cooperates, Some([9, 7, 1]), Geometry::Groups { lane_dimension: 0 }),
        (rows, cooperates, Some([3, 5, 2]), Geometry::PackedGroups),
    ] {
        for first_busy_slice in [1, 23] {
            let (range, mut sums) = (NdRange { offset: [3, 0, 0], ..range([90, 70, 2], local) }, [0; 90 * 70 * 2]);
            let ran = adding(index, prologue).run(&range, &mut sums, &[2], first_busy_slice);
            assert!(sums.iter().all(|&sum| sum == 2), "{geometry:?}");
            assert_eq!((ran.quickness(), ran.last().current.variant.geometry), (vec![true, false], geometry));
            assert_eq!(ran.outcome, Outcome::default());
        }
    }
}

#[test]
fn a_launch_ends_on_quick_code_if_nothing_better_comes() {
    let (rig, mut sums) = (adding("x", ""), [0; 4096]);
    assert_eq!(rig.run(&range([4096, 1, 1], None), &mut sums, &[2], NEVER).quickness(), [true]);
    assert!(sums.iter().all(|&sum| sum == 2));
    assert_eq!(rig.threads.run_all(), 1);
    assert_eq!(rig.run(&range([4096, 1, 1], None), &mut sums, &[2], NEVER).quickness(), [false]);
}

#[test]
fn only_a_large_or_repeated_launch_asks_for_optimised_code_before_it_starts() {
    let asks_at_once = |items, earlier_launches| {
        let mut rig = Rig::new("kernel void k(global uint* out) { out[0] = 1; }");
        rig.kernel.clock.wall = Default::default;
        (0..=earlier_launches).for_each(|_| _ = rig.run(&range([items, 1, 1], None), &mut [0], &[], NEVER));
        rig.threads.pending() > 0
    };
    assert!(!asks_at_once(MIN_EAGER_ITEMS - 1, 0) && !asks_at_once(1, 0));
    assert!(asks_at_once(MIN_EAGER_ITEMS, 0) && asks_at_once(MIN_EAGER_ITEMS - 1, 1));
}

#[test]
fn few_units_with_a_loop_and_no_dry_run_have_both_tiers_compiled_at_once() {
    for (bytes, pending) in [(MAX_DRY_RUN_BYTES, 0), (MAX_DRY_RUN_BYTES + 4, 1)] {
        let rig = adding("x", "");
        rig.run(&range([1; 3], None), &mut vec![0; bytes / 4], &[2], NEVER);
        assert_eq!(rig.threads.pending(), pending);
    }
}

#[test]
fn a_long_launch_takes_quick_code_only_if_that_is_ready() {
    let straight = || Rig::new("kernel void k(global uint* out, uint n) { out[0] = n; }");
    let starts_quick = |mut rig: Rig, items| {
        // Keeps the slices long, and so few.
        rig.kernel.clock.wall = Default::default;
        rig.run(&range([items, 1, 1], None), &mut [0], &[2], NEVER).slices[0].is_quick()
    };
    for (rig, items) in [(straight as fn() -> _, MIN_LONG_ITEMS), (|| adding("0", ""), MIN_LONG_ITEMS_WITH_LOOPS)] {
        assert!(starts_quick(rig(), items - 1) && !starts_quick(rig(), items));
        let ready = rig();
        ready.kernel.prepare(&ready.options, &ready.queue);
        ready.threads.run_all();
        assert!(starts_quick(ready, items));
    }
}

#[test]
fn a_long_launch_withdraws_quick_code_that_has_not_begun() {
    let cache = tempfile::tempdir().unwrap();
    let mut rig: Rig = adding("0", "");
    (rig.options.cache_dir, rig.kernel.clock.wall) = (Some(cache.path()), Default::default);
    rig.kernel.prepare(&rig.options, &rig.queue);
    rig.run(&range([MIN_LONG_ITEMS_WITH_LOOPS, 1, 1], None), &mut [0], &[2], 0);
    assert_eq!(cache.path().join("kernels").read_dir().unwrap().count(), 1);
}

#[test]
fn a_predicted_launch_finds_its_optimised_code_and_a_wrong_guess_is_withdrawn() {
    let (predicted, other) = (range([MIN_LONG_ITEMS_WITH_LOOPS, 1, 1], None), range([512, 256, 1], None));
    for (launched, is_idle_before) in [(predicted, true), (other, false)] {
        let cache = tempfile::tempdir().unwrap();
        let mut rig: Rig = adding("0", "");
        (rig.options.cache_dir, rig.kernel.clock.wall) = (Some(cache.path()), Default::default);
        let compiled = || cache.path().join("kernels").read_dir().map_or(0, Iterator::count);
        rig.kernel.prepare(&rig.options, &rig.queue);
        rig.kernel.predict_launch(&predicted, &rig.options, &rig.queue);
        if is_idle_before {
            rig.threads.run_all();
            assert_eq!(compiled(), 1);
        }
        assert_eq!(rig.run(&launched, &mut [0], &[2], 0).quickness(), [false]);
        assert_eq!(compiled(), 1);
    }
}

#[test]
fn nothing_is_predicted_for_a_small_launch_or_a_kernel_that_was_not_prepared() {
    let jobs = |is_prepared, items| {
        let rig = adding("0", "");
        if is_prepared {
            rig.kernel.prepare(&rig.options, &rig.queue);
            rig.threads.run_all();
        }
        rig.kernel.predict_launch(&range([items, 1, 1], None), &rig.options, &rig.queue);
        rig.threads.run_all()
    };
    assert_eq!([jobs(true, MIN_EAGER_ITEMS), jobs(true, MIN_EAGER_ITEMS - 1), jobs(false, MIN_EAGER_ITEMS)], [1, 0, 0]);
}

#[test]
fn jammed_rows_take_over_from_quick_code_and_from_code_that_is_not_jammed() {
    let source = "kernel void k(global uint* data, uint n) {
        int x = get_global_id(0), y = get_global_id(1), sum = 0;
        for (int k = 0; k < n; k++) sum += data[k * 90 + x] + 1;
        data[(n + y) * 90 + x] += sum;
    }";
    for first_busy_slice in [1, 7, 23] {
        let (rig, mut data) = (Rig::new(source), vec![0; 90 * (70 + 71)]);
        for launches in 1..=4 {
            let ran =
                rig.run(&range([90, 71, 1], None), &mut data, &[70], if launches == 1 { first_busy_slice } else { 0 });
            assert!(data[90 * 70..].iter().all(|&sum| sum == 70 * launches));
            assert_eq!(ran.last().current.variant.unit_rows, 4);
        }
    }
}

#[test]
fn the_code_that_is_prepared_serves_every_local_size() {
    let cache = tempfile::tempdir().unwrap();
    let mut rig = adding("x", "barrier(CLK_LOCAL_MEM_FENCE);");
    rig.options.cache_dir = Some(cache.path());
    let compiled = || cache.path().join("kernels").read_dir().map_or(0, Iterator::count);
    rig.kernel.prepare(&rig.options, &rig.queue);
    assert_eq!((compiled(), rig.threads.run_all(), compiled()), (0, 1, 1));
    for local in [1, 4, 24, 64] {
        let mut sums = [0; 3072];
        let ran = rig.run(&range([3072, 1, 1], Some([local, 1, 1])), &mut sums, &[2], NEVER);
        assert!(sums.iter().all(|&sum| sum == 2));
        assert_eq!((ran.quickness(), compiled()), (vec![true], 1));
    }
}

#[test]
fn a_launch_waits_for_optimised_code_where_it_could_get_stuck_on_quick_code() {
    let starts_quick = |rig: Rig, groups: u64| {
        let ran = rig.run(&range([8 * groups as usize, 1, 1], Some([8, 1, 1])), &mut [0; 4096], &[0], NEVER);
        ran.slices[0].is_quick()
    };
    let barrier = "barrier(CLK_LOCAL_MEM_FENCE);";
    assert!(starts_quick(adding("x", barrier), MIN_QUICK_UNITS));
    assert!(!starts_quick(adding("x", barrier), MIN_QUICK_UNITS - 1));
    assert!(starts_quick(Rig::new(&format!("kernel void k(global uint* p, uint n) {{ {barrier} *p = n; }}")), 1));

    let polls = format!("{barrier} while (atomic_add(sums, 0)) {{}}");
    assert!(!starts_quick(adding("x", &polls), MIN_QUICK_UNITS));
    let needs_scratch = format!("uint table[1 << 16]; table[x] = n; {barrier} n = table[y];");
    assert!(!starts_quick(adding("x", &needs_scratch), MIN_QUICK_UNITS));
    assert!(!starts_quick(Rig { may_start_on_quick_code: false, ..adding("x", barrier) }, MIN_QUICK_UNITS));
}

#[test]
fn few_units_start_on_quick_code_once_the_kernel_is_known_to_be_brief() {
    let mut rig = adding("x", "barrier(CLK_LOCAL_MEM_FENCE);");
    rig.kernel.clock.wall = Default::default;
    let starts_quick = |size| rig.run(&range([size, 1, 1], Some([size, 1, 1])), &mut [0; 64], &[2], NEVER).quickness();
    assert_eq!([starts_quick(32), starts_quick(64)], [[false], [true]]);
}

#[test]
fn few_units_start_on_quick_code_if_a_dry_run_is_brief_and_that_leaves_no_trace() {
    for (safety, quickness) in [(Safety::Guard, [true]), (Safety::Off, [false])] {
        let (mut rig, mut sums) = (adding("x", "if (x == 0) printf(\"once\");"), [5; 8]);
        rig.options.safety = safety;
        rig.kernel.clock.supervise = |_, _, run| {
            run();
            false
        };
        let ran = rig.run(&range([8, 1, 1], None), &mut sums, &[2], NEVER);
        assert_eq!((ran.quickness(), &ran.outcome.printed[..], sums), (quickness.into(), &b"once"[..], [7; 8]));
    }
}

#[test]
fn a_dry_run_is_cut_off_and_its_launch_waits_for_optimised_code() {
    // The loop is endless on a copy of the buffer.
    let mut rig = Rig::new(
        "kernel void k(global uint* out, uint address) {
            for (uint k = 0; k * k != 2 * ((uint)(ulong)out != address); k++) *out += k;
            *out += 1;
        }",
    );
    rig.kernel.clock.supervise = Clock::REAL.supervise;
    let mut out = [0];
    let address = out.as_ptr() as u32;
    assert_eq!((rig.run(&range([1; 3], None), &mut out, &[address], NEVER).quickness(), out), (vec![false], [1]));
}

#[test]
fn groups_of_one_work_item_share_their_code_however_many_they_are() {
    let rig = Rig { may_start_on_quick_code: false, ..adding("x", "barrier(CLK_LOCAL_MEM_FENCE);") };
    let mut sums = [0; 4];
    let [one, four] = [1, 4].map(|groups| rig.run(&range([groups, 1, 1], Some([1; 3])), &mut sums, &[2], NEVER));
    assert!(Arc::ptr_eq(&one.last().current.variant, &four.last().current.variant));
    assert_eq!(sums, [4, 2, 2, 2]);
}

#[test]
fn lanes_that_quick_code_leaves_empty_count_as_its_time() {
    let starts_quick = |row| {
        let rig = adding("x", "barrier(CLK_LOCAL_MEM_FENCE);");
        rig.kernel.pace.record(32 * u64::from(QUICK_SLOWDOWN), TUNED_SLICE_TIME);
        let launch = range([16, 1, 1], Some([row, 1, 1]));
        rig.run(&launch, &mut [0; 16], &[2], NEVER).slices[0].is_quick()
    };
    assert_eq!([starts_quick(16), starts_quick(1)], [true, false]);
}

#[test]
fn a_launch_of_another_size_starts_on_the_optimised_code_that_is_there() {
    let after_one_item = |prologue| {
        let (rig, mut sums) = (adding("x", prologue), [0; 4096]);
        rig.run(&range([1; 3], None), &mut [0], &[2], 0);
        let ran = rig.run(&range([4096, 1, 1], None), &mut sums, &[2], 1);
        assert!(sums.iter().all(|&sum| sum == 2));
        let variants = [&ran.slices[0], ran.last()].map(|slice| slice.current.variant.clone());
        (ran.quickness(), Arc::ptr_eq(&variants[0], &variants[1]))
    };
    assert_eq!(after_one_item(""), (vec![false], false));
    // The code for one work-item never lets another run.
    assert_eq!(after_one_item("while (atomic_add(sums + x, 0) == 7) {}"), (vec![false], true));
}

#[test]
fn quick_code_has_no_more_lanes_than_a_required_group_fills() {
    let rig = Rig::new(
        "__attribute__((reqd_work_group_size(2, 1, 1))) kernel void k(global uint* out) {
            barrier(CLK_LOCAL_MEM_FENCE);
            out[get_global_id(0)] = get_local_id(0);
        }",
    );
    let mut out = [9; 4];
    let ran = rig.run(&range([4, 1, 1], Some([2, 1, 1])), &mut out, &[], NEVER);
    assert_eq!((ran.quickness(), ran.last().lanes(), out), (vec![true], 2, [0, 1, 0, 1]));
}

#[test]
fn the_tiers_of_a_launch_share_its_output_and_its_failure() {
    let range = range([4096, 1, 1], None);
    let ran = adding("x", "if (x % 4095 == 0) printf(\"%d;\", x);").run(&range, &mut [0; 4096], &[2], 1);
    assert_eq!((ran.quickness(), &ran.outcome.printed[..]), (vec![true, false], &b"0;4095;"[..]));

    for (index, quickness) in [("x - 1", vec![true]), ("x + 1", vec![true, false])] {
        let mut strict = adding(index, "");
        strict.options.safety = Safety::Strict;
        let ran = strict.run(&range, &mut [0; 4096], &[2], 1);
        assert!(ran.outcome.failed && ran.outcome.report.is_some());
        assert_eq!(ran.quickness(), quickness);
    }
}

#[test]
fn optimised_code_from_the_cache_leaves_quick_code_out() {
    let cache = tempfile::tempdir().unwrap();
    for quickness in [vec![true, false], vec![false]] {
        let mut rig = adding("x", "");
        rig.options.cache_dir = Some(cache.path());
        assert_eq!(rig.run(&range([4096, 1, 1], None), &mut [0; 4096], &[2], 1).quickness(), quickness);
    }
}
