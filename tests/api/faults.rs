//! How a kernel's fault reaches the application.

use crate::support::*;
use jocl_rs::api::take_failure_report;
use jocl_rs::settings;
use std::sync::Mutex;

const OVERRUN: &str = "kernel void overrun(global int* out) {\n  out[get_global_id(0)] = 1;\n}";
const OVERRUN_REPORT: &str = "overrun, line 2: write to out[4], which has 4 elements, by work-item (4, 0, 0)";

/// Enqueues under a setting. The other tests' kernels have no faults, so they pass under any `safety`.
fn launch_with(name: &str, value: &str, setup: &Setup, kernel: cl_kernel, items: usize) -> cl_event {
    static SETTINGS: Mutex<()> = Mutex::new(());
    let _alone = SETTINGS.lock().unwrap();
    let before = settings::get(name).unwrap();
    settings::set(name, value).unwrap();
    let event = setup.launch(kernel, items);
    settings::set(name, &before).unwrap();
    event
}

#[test]
fn the_guard_reports_a_kernels_first_access_out_of_bounds_and_goes_on() {
    let setup = Setup::new();
    let parent = setup.buffer(&[0; 6]);
    let kernel = setup.kernel(OVERRUN, "overrun", &[sub_buffer(parent, 0, 0, 16).unwrap()]);
    for _ in 0..2 {
        launch_with("safety", "guard", &setup, kernel, 5);
        assert_eq!(setup.read::<i32>(parent), [1, 1, 1, 1, 0, 0]);
        assert_eq!(*setup.reports.lock().unwrap(), [OVERRUN_REPORT]);
    }
}

#[test]
fn strict_fails_the_next_blocking_call_and_no_later_one() {
    let setup = Setup::new();
    let (buffer, gate) = (setup.buffer(&[0; 4]), setup.user_event());
    let kernel = setup.kernel(OVERRUN, "overrun", &[buffer]);
    // The setting is back to `guard` by the time the kernel runs.
    ok!(clEnqueueWaitForEvents(setup.queue, 1, &gate));
    let event = launch_with("safety", "strict", &setup, kernel, 5);
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_eq!(setup.try_read::<i32>(buffer), Err(CL_OUT_OF_RESOURCES));
    assert_eq!((take_failure_report().as_deref(), take_failure_report()), (Some(OVERRUN_REPORT), None));
    assert_eq!(status(event), CL_OUT_OF_RESOURCES);
    assert_eq!(*setup.reports.lock().unwrap(), [OVERRUN_REPORT]);
    launch_with("safety", "strict", &setup, kernel, 4);
    assert_eq!(setup.read::<i32>(buffer), [1; 4]);
}

#[test]
fn the_report_follows_a_wait_list_to_another_queue() {
    let setup = Setup::new();
    let buffer = setup.buffer(&[0; 4]);
    let failed = launch_with("safety", "strict", &setup, setup.kernel(OVERRUN, "overrun", &[buffer]), 5);
    let dependent = setup.with_queue(0).fill(buffer, 0, &[failed]);
    assert_eq!(cl!(clWaitForEvents(1, &dependent)), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_eq!(take_failure_report().as_deref(), Some(OVERRUN_REPORT));
    assert_eq!(cl!(clFinish(setup.queue)), CL_OUT_OF_RESOURCES);
    assert_eq!((cl!(clFinish(buffer)), take_failure_report()), (CL_INVALID_COMMAND_QUEUE, None));
}

/// In a process of its own, since the limit would apply to the other tests' kernels too.
#[test]
fn a_timeout_stops_and_names_an_endless_kernel() {
    if !is_in_own_process(&[("JOCL_RS_TIMEOUT_MS", "50")]) {
        return;
    }
    let setup = Setup::new();
    let flag = setup.buffer(&[0]);
    let kernel = setup.kernel("kernel void endless(volatile global int* flag) { while (!*flag); }", "endless", &[flag]);
    setup.launch(kernel, 1000);
    assert_eq!(cl!(clFinish(setup.queue)), CL_OUT_OF_RESOURCES);
    assert_eq!(take_failure_report().unwrap(), "endless: stopped after 50 ms (timeout_ms)");
    setup.fill(flag, 1, &[]);
    launch_with("timeout_ms", "60000", &setup, kernel, 1000);
    ok!(clFinish(setup.queue));
}
