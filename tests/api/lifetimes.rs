//! Handles, reference counts and destructor callbacks.

use crate::support::*;

fn watch(memory: cl_mem, calls: &Calls, label: &'static str) {
    ok!(clSetMemObjectDestructorCallback(memory, Some(Calls::record), calls.label(label)));
}

#[test]
fn bad_handles_are_errors() {
    let setup = Setup::new();
    let (live, released) = (setup.buffer(&[0u8]), setup.buffer(&[0u8]));
    ok!(clReleaseMemObject(released));
    let never_issued = live.wrapping_byte_add(1 << 26);
    let made_up =
        [null_mut(), 0xdead_bee0usize as cl_mem, usize::MAX as cl_mem, live.wrapping_byte_add(8), never_issued];
    for bad in made_up.into_iter().chain([released, setup.context, setup.queue, setup.device]) {
        assert_eq!(cl!(clRetainMemObject(bad)), CL_INVALID_MEM_OBJECT);
        assert_eq!(cl!(clReleaseMemObject(bad)), CL_INVALID_MEM_OBJECT);
        assert_eq!(cl!(clGetMemObjectInfo(bad, CL_MEM_SIZE, 0, null_mut(), null_mut())), CL_INVALID_MEM_OBJECT);
        assert_eq!(cl!(clSetMemObjectDestructorCallback(bad, Some(Calls::record), null_mut())), CL_INVALID_MEM_OBJECT);
    }
    assert_eq!(cl!(clFinish(live)), CL_INVALID_COMMAND_QUEUE);
    assert_eq!(cl!(clReleaseContext(live)), CL_INVALID_CONTEXT);
    assert_eq!(cl!(clWaitForEvents(1, &live)), CL_INVALID_EVENT);
    assert_eq!(cl!(clEnqueueMarkerWithWaitList(setup.queue, 1, &live, null_mut())), CL_INVALID_EVENT_WAIT_LIST);
    assert_eq!(cl!(clSetMemObjectDestructorCallback(live, None, null_mut())), CL_INVALID_VALUE);
    assert!(jocl_rs::api::owns(released) && !jocl_rs::api::owns(bytes_of(&setup)));
}

#[test]
fn a_freed_handle_is_reused_only_after_a_long_quarantine() {
    let setup = Setup::new();
    let mut seen = std::collections::HashSet::new();
    let first_reuse = (0..600_000).find(|_| {
        let buffer = create!(clCreateBuffer(setup.context, 0, 1, null_mut())).unwrap();
        ok!(clReleaseMemObject(buffer));
        !seen.insert(buffer)
    });
    assert!(first_reuse.is_some_and(|buffers| buffers > 200_000), "{first_reuse:?}");
}

#[test]
fn destructors_run_once_newest_first_inside_the_last_release() {
    let (setup, calls) = (Setup::new(), Calls::new());
    let buffer = setup.buffer(&[0u8; 4]);
    ["first", "second", "third"].into_iter().for_each(|label| watch(buffer, &calls, label));
    setup.fill(buffer, 1, &[]);
    ok!(clFinish(setup.queue));
    ok!(clRetainMemObject(buffer));
    assert_eq!(info!(u32, clGetMemObjectInfo(buffer, CL_MEM_REFERENCE_COUNT)), 2);
    ok!(clReleaseMemObject(buffer));
    assert!(calls.so_far().is_empty());
    ok!(clReleaseMemObject(buffer));
    assert_eq!(calls.so_far(), ["third", "second", "first"]);
}

#[test]
fn a_sub_buffer_keeps_its_parent_and_lends_its_handle() {
    let (setup, calls) = (Setup::new(), Calls::new());
    let parent = setup.buffer(&[7u8; 256]);
    let part = sub_buffer(parent, 0, 128, 2).unwrap();
    watch(parent, &calls, "parent");
    watch(part, &calls, "part");
    ok!(clReleaseMemObject(parent));
    assert_eq!(cl!(clRetainMemObject(parent)), CL_INVALID_MEM_OBJECT);
    assert_eq!(setup.read::<u8>(part), [7, 7]);

    assert_eq!(info!(cl_mem, clGetMemObjectInfo(part, CL_MEM_ASSOCIATED_MEMOBJECT)), parent);
    assert_eq!(cl!(clReleaseMemObject(parent)), CL_INVALID_MEM_OBJECT);
    ok!(clRetainMemObject(parent));
    ok!(clReleaseMemObject(parent));
    assert!(calls.so_far().is_empty());
    ok!(clReleaseMemObject(part));
    assert_eq!(calls.so_far(), ["part", "parent"]);
}

#[test]
fn pending_commands_outlive_their_buffers_queue_and_context() {
    let (setup, calls) = (Setup::new(), Calls::new());
    let (buffer, gate, mut result) = (setup.buffer(&[5u8]), setup.user_event(), 0u8);
    watch(buffer, &calls, "buffer");
    ok!(clSetContextDestructorCallback(setup.context, Some(Calls::record), calls.label("context")));
    ok!(clEnqueueReadBuffer(setup.queue, buffer, CL_FALSE, 0, 1, (&raw mut result).cast(), 1, &gate, null_mut()));
    ok!(clReleaseMemObject(buffer));
    ok!(clReleaseCommandQueue(setup.queue));
    ok!(clReleaseContext(setup.context));
    assert!(calls.so_far().is_empty());
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_eq!((calls.next().0, result), ("buffer", 5));
    ok!(clReleaseEvent(gate));
    assert_eq!(calls.next().0, "context");
}

#[test]
fn a_kernel_argument_does_not_keep_its_buffer() {
    let (setup, calls) = (Setup::new(), Calls::new());
    let buffer = setup.buffer(&[0]);
    let kernel = setup.kernel("kernel void k(global int* out) { *out = 1; }", "k", &[buffer]);
    watch(buffer, &calls, "buffer");
    ok!(clReleaseMemObject(buffer));
    assert_eq!(calls.so_far(), ["buffer"]);
    assert_eq!(cl!(clEnqueueTask(setup.queue, kernel, 0, null(), null_mut())), CL_INVALID_MEM_OBJECT);
}

#[test]
fn racing_releases_free_a_buffer_once() {
    let (setup, calls) = (Setup::new(), Calls::new());
    let buffers: Vec<usize> = (0..2000).map(|_| setup.buffer(&[0u8]) as usize).collect();
    buffers.iter().for_each(|&buffer| watch(buffer as cl_mem, &calls, "buffer"));
    let release_all =
        || buffers.iter().filter(|&&buffer| cl!(clReleaseMemObject(buffer as cl_mem)) == CL_SUCCESS).count();
    let released: usize = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(release_all)).map(|thread| thread.join().unwrap()).iter().sum()
    });
    assert_eq!((released, calls.so_far().len()), (buffers.len(), buffers.len()));
}
