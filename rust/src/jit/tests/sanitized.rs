//! The threads of sanitized launches.

use super::rig::{Rig, range};
use crate::jit::{Argument, ImageLayout, Launch, LaunchOptions, MemoryView, Outcome, Safety, Slice, TieredLaunch};
use std::time::Duration;

const ITEMS: usize = 64;
const THREADS: usize = 4;

fn rig(body: &str) -> Rig<'static> {
    Rig::new(&format!("kernel void k(global uint* data) {{ int i = get_global_id(0);\n{body} }}"))
}

fn launch(rig: &Rig, data: &mut [u32], run: impl FnMut(&Slice)) -> Outcome {
    let view = MemoryView { address: data.as_mut_ptr() as usize, size: size_of_val(data), read_only: false };
    let (range, arguments) = (range([ITEMS, 1, 1], Some([16, 1, 1])), [Argument::Buffer(view)]);
    let options = LaunchOptions { safety: Safety::Sanitize, ..LaunchOptions::default() };
    // SAFETY: the launch runs only here, while `data` is borrowed.
    let launch = unsafe { TieredLaunch::new(&rig.kernel, &range, &arguments, &options, None, THREADS) }.unwrap();
    let status = launch.first().status().clone();
    launch.run(run);
    status.finish()
}

/// The threads of each slice. Where those are several, the units run backwards.
fn run(rig: &Rig, data: &mut [u32]) -> (Vec<usize>, Outcome) {
    let mut all_threads = Vec::new();
    let outcome = launch(rig, data, |Slice { launch, threads, .. }| {
        all_threads.push(*threads);
        match threads {
            1 => launch.run(0..launch.units()),
            _ => (0..launch.units()).rev().for_each(|unit| launch.run(unit..unit + 1)),
        }
    });
    (all_threads, outcome)
}

fn threads(body: &str) -> Vec<usize> {
    run(&rig(body), &mut [0; 2 * ITEMS]).0
}

#[test]
fn a_launch_whose_atomics_hand_on_data_has_one_thread() {
    assert_eq!(threads("data[i + 1] = i; if (atomic_inc(data) == 99) data[1] += data[2];"), [1]);
    assert_eq!(threads("data[i + 1] = i; atomic_inc(data);"), [THREADS]);
}

#[test]
fn a_replay_gives_the_report_and_has_no_other_effect() {
    let (rig, mut data) = (rig("if (i % 16 == 0) { data[0] = data[0] * 100 + i; printf(\"%d \", i); }"), [0]);
    let (threads, Outcome { report, printed, .. }) = run(&rig, &mut data);
    assert_eq!((threads, data, &printed[..]), (vec![THREADS, 1], [48_32_16_00], &b"48 32 16 0 "[..]));
    assert!(report.unwrap().contains("work-item (0, 0, 0), and line 2 writes it in work-item (16, 0, 0)"));
}

#[test]
fn a_replay_starts_from_what_the_launch_did() {
    let rig = rig("if (i % 16 == 0 && data[1 + i]++ == 0) data[0] = i;");
    let report = run(&rig, &mut [0; ITEMS]).1.report.unwrap();
    assert!(report.contains("work-item (0, 0, 0), and line 2 writes it in work-item (16, 0, 0)"), "{report}");
}

#[test]
fn a_launch_that_is_briefer_than_its_snapshot_has_one_thread() {
    for (last_time, expected) in [(Duration::from_micros(1), 1), (Duration::from_secs(1), THREADS)] {
        let rig = rig("data[i ^ 5] = i;");
        rig.kernel.sanitized_pace.record(ITEMS as u64, last_time);
        assert_eq!(run(&rig, &mut vec![0; 1 << 20]).0, [expected]);
    }
}

#[test]
fn an_image_is_watched_by_pixels_and_only_where_they_may_be_shared() {
    let granules = |x: &str| {
        let store = format!("write_imagef(out, (int2)({x}, get_global_id(1)), 1);");
        let rig = Rig::new(&format!("kernel void k(write_only image2d_t out) {{ {store} }}"));
        let (channel_order, channel_type) = (opencl_sys::CL_RGBA, opencl_sys::CL_UNORM_INT8);
        let [width, height, depth, array_size, row_pitch, slice_pitch] = [8, 8, 1, 1, 32, 256];
        let layout =
            ImageLayout { channel_order, channel_type, width, height, depth, array_size, row_pitch, slice_pitch };
        let image = [Argument::Image(MemoryView { address: 0, size: 0, read_only: false }, layout)];
        let options = LaunchOptions { safety: Safety::Sanitize, ..LaunchOptions::default() };
        // SAFETY: the image has no memory, and the launch doesn't run.
        let launch = unsafe { Launch::new(&rig.kernel, &range([16, 8, 1], None), &image, &options) }.unwrap();
        let calls = launch.current.variant.code.layout().runtime_calls.iter();
        calls.filter_map(|it| Some(it.as_probe()?.granule)).collect::<Vec<_>>()
    };
    assert_eq!([granules("get_global_id(0)"), granules("get_global_id(0) ^ 5")], [vec![], vec![4]]);
}

/// Whether a second thread was let in, to run the last group.
fn needs_helper(rig: &Rig) -> bool {
    let helper = std::thread::scope(|scope| {
        let mut helper = None;
        launch(rig, &mut [0; 2], |slice| {
            let (shared, last) = (slice.launch.clone(), slice.launch.units() - 1);
            helper = Some(scope.spawn(move || shared.admits_helper().then(|| shared.run(last..last + 1))));
            slice.launch.run(0..last);
        });
        helper.unwrap().join().unwrap()
    });
    helper.is_some()
}

#[test]
fn a_launch_that_may_wait_gets_a_second_thread_only_if_it_stalls() {
    let lock = "while (atomic_xchg(data, 1)) {} data[1]++; atomic_xchg(data, 0);";
    assert!(!needs_helper(&rig(lock)));
    let rig = rig(&format!("if (i == {ITEMS} - 1) atomic_inc(data); if (i == 0) while (!atomic_or(data, 0)) {{}}"));
    assert!(needs_helper(&rig));
    launch(&rig, &mut [1], |slice| assert!(slice.launch.gate.is_none(), "it is known to stall"));
}
