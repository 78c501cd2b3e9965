//! Kernels' scratch memory in the device's budget. Each test fills the device, so each has a process of its own.

use crate::support::*;
use jocl_rs::api::take_failure_report;
use std::collections::HashSet;

const MIB: usize = 1 << 20;
const GROUPS: usize = 64;

/// Takes all but `free` bytes of the device's memory, in buffers whose pages are never touched.
fn fill_device(setup: &Setup, free: usize) -> Result<Vec<cl_mem>, cl_int> {
    let taken = info!(usize, clGetDeviceInfo(setup.device, CL_DEVICE_GLOBAL_MEM_SIZE)) - free;
    let sizes = [taken / 3, taken / 3, taken - taken / 3 * 2];
    sizes.into_iter().map(|size| create!(clCreateBuffer(setup.context, 0, size, null_mut()))).collect()
}

/// Each work-item has an array of `bytes`, and leaves its address in the buffer.
fn hungry_kernel(setup: &Setup, bytes: usize) -> (cl_kernel, cl_mem) {
    let source = format!(
        "__attribute__((reqd_work_group_size(1, 1, 1))) kernel void hungry(global ulong* out) {{
            volatile char own[{bytes}];
            size_t id = get_global_id(0);
            own[id] = 1;
            out[id] = own[id + out[id] % 2] ? (ulong)own : 0;
        }}"
    );
    let out = setup.buffer(&[0u64; GROUPS]);
    (setup.kernel(&source, "hungry", &[out]), out)
}

fn copies_used(setup: &Setup, out: cl_mem) -> usize {
    let addresses = setup.read::<u64>(out);
    assert!(!addresses.contains(&0));
    addresses.into_iter().collect::<HashSet<_>>().len()
}

#[test]
fn a_launch_gets_fewer_threads_or_an_error_on_a_full_device() {
    if !is_in_own_process(&[]) {
        return;
    }
    let setup = Setup::new();
    let (kernel, out) = hungry_kernel(&setup, 32 * MIB);
    let filling = fill_device(&setup, 20 * MIB).unwrap();
    let event = setup.launch(kernel, GROUPS);
    assert_eq!((cl!(clFinish(setup.queue)), status(event)), (CL_OUT_OF_RESOURCES, CL_OUT_OF_RESOURCES));
    let report = take_failure_report().unwrap();
    assert!(report.starts_with("hungry: out of resources: its local and private memory takes 335"), "{report}");
    assert!(report.ends_with("bytes of the device's memory are free"), "{report}");

    filling.into_iter().for_each(|buffer| ok!(clReleaseMemObject(buffer)));
    fill_device(&setup, 50 * MIB).unwrap();
    setup.launch(kernel, GROUPS);
    assert_eq!(copies_used(&setup, out), 1);
}

#[test]
fn launches_that_fit_only_one_at_a_time_take_turns() {
    if !is_in_own_process(&[]) {
        return;
    }
    let setup = Setup::new();
    let (kernel, _) = hungry_kernel(&setup, 32 * MIB);
    fill_device(&setup, 50 * MIB).unwrap();
    let events = [(); 3].map(|()| setup.with_queue(0).launch(kernel, 8));
    ok!(clWaitForEvents(3, events.as_ptr()));
}

#[test]
fn what_threads_keep_gives_way_to_buffers_and_a_small_kernel_still_runs() {
    if !is_in_own_process(&[]) {
        return;
    }
    let setup = Setup::new();
    let [(large, _), (small, out)] = [8 * MIB, 1024].map(|bytes| hungry_kernel(&setup, bytes));
    setup.launch(large, GROUPS);
    ok!(clFinish(setup.queue));
    // A helper that came too late for any work may not have put its memory down yet.
    let deadline = std::time::Instant::now() + PATIENCE;
    let last = 4 * THREADS as usize * 8 * MIB;
    fill_device(&setup, last + 2 * GROUPS * 8).unwrap();
    while create!(clCreateBuffer(setup.context, 0, last, null_mut())).is_err() {
        assert!(std::time::Instant::now() < deadline, "the threads keep their memory");
    }
    setup.launch(small, GROUPS);
    assert!(copies_used(&setup, out) <= THREADS as usize);
}

#[test]
fn memory_that_the_system_refuses_is_an_error() {
    if !is_in_own_process(&[]) {
        return;
    }
    let setup = Setup::new();
    let (kernel, _) = hungry_kernel(&setup, 250 * MIB);
    // The compiler needs more than the limit leaves.
    setup.launch(kernel, 1);
    ok!(clFinish(setup.queue));
    let limit = libc::rlimit { rlim_cur: 200 << 20, rlim_max: 200 << 20 };
    // SAFETY: the call only reads `limit`.
    assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_DATA, &limit) }, 0);
    setup.launch(kernel, 1);
    assert_eq!(cl!(clFinish(setup.queue)), CL_OUT_OF_RESOURCES);
    let report = take_failure_report().unwrap();
    assert!(report.ends_with("on one thread, and the system refuses them"), "{report}");
}
