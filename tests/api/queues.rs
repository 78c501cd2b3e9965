//! The order of commands, and events.

use crate::support::*;

fn on_status(event: cl_event, trigger: cl_int, calls: &Calls, label: &'static str) {
    ok!(clSetEventCallback(event, trigger, Some(Calls::record_status), calls.label(label)));
}

#[test]
fn commands_run_with_no_flush_or_blocking_call() {
    let (setup, calls) = (Setup::new(), Calls::new());
    let buffer = setup.buffer(&[0u8]);
    // The pauses meet the workers spinning, napping and asleep.
    for pause in (0..300).map(|step| std::time::Duration::from_micros(step * 3)) {
        setup.fill(buffer, 1, &[]);
        ok!(clFinish(setup.queue));
        std::thread::sleep(pause);
        on_status(setup.fill(buffer, 2, &[]), CL_COMPLETE, &calls, "fill");
        assert_eq!(calls.next(), ("fill", CL_COMPLETE));
    }
}

#[test]
fn a_user_event_holds_back_an_in_order_queue() {
    let (setup, calls) = (Setup::new(), Calls::new());
    let (buffer, gate) = (setup.buffer(&[0u8]), setup.user_event());
    let (first, second) = (setup.fill(buffer, 1, &[gate]), setup.fill(buffer, 2, &[]));
    let stages = [("submitted", CL_SUBMITTED), ("running", CL_RUNNING), ("complete", CL_COMPLETE)];
    stages.iter().rev().for_each(|&(label, trigger)| on_status(second, trigger, &calls, label));
    ok!(clFlush(setup.queue));
    assert_eq!([gate, first, second].map(status), [CL_SUBMITTED, CL_QUEUED, CL_QUEUED]);
    assert_eq!(cl!(clSetUserEventStatus(gate, CL_RUNNING)), CL_INVALID_VALUE);
    assert_eq!(cl!(clSetUserEventStatus(first, CL_COMPLETE)), CL_INVALID_EVENT);
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_eq!(cl!(clSetUserEventStatus(gate, CL_COMPLETE)), CL_INVALID_OPERATION);
    assert_eq!(setup.read::<u8>(buffer), [2]);
    assert_eq!([(); 3].map(|()| calls.next()), stages);
    on_status(second, CL_RUNNING, &calls, "late");
    assert_eq!(calls.next(), ("late", CL_RUNNING));
}

#[test]
fn an_error_passes_down_wait_lists_but_not_down_the_queue() {
    let (setup, calls) = (Setup::new(), Calls::new());
    let other = setup.with_queue(0);
    let (skipped, filled, gate) = (setup.buffer(&[0u8]), setup.buffer(&[0u8]), setup.user_event());
    let direct = setup.fill(skipped, 1, &[gate]);
    let indirect = other.fill(skipped, 2, &[direct]);
    let unrelated = setup.fill(filled, 3, &[]);
    on_status(indirect, CL_COMPLETE, &calls, "indirect");
    ok!(clSetUserEventStatus(gate, -77));
    let late = other.fill(skipped, 4, &[gate]);

    const FAILED: cl_int = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    assert_eq!(cl!(clWaitForEvents(2, [late, unrelated].as_ptr())), FAILED);
    assert_eq!([gate, direct, indirect, late, unrelated].map(status), [-77, FAILED, FAILED, FAILED, CL_COMPLETE]);
    assert_eq!(calls.next(), ("indirect", FAILED));
    assert_eq!([skipped, filled].map(|buffer| setup.read::<u8>(buffer)[0]), [0, 3]);
    assert_eq!(
        create!(clEnqueueMapBuffer(setup.queue, filled, CL_TRUE, CL_MAP_READ, 0, 1, 1, &gate, null_mut())),
        Err(FAILED)
    );
    assert_eq!(info!(u32, clGetMemObjectInfo(filled, CL_MEM_MAP_COUNT)), 0);
}

#[test]
fn releasing_an_open_user_event_fails_what_waits_for_it() {
    let setup = Setup::new();
    let gate = setup.user_event();
    let fill = setup.fill(setup.buffer(&[0u8]), 1, &[gate]);
    ok!(clReleaseEvent(gate));
    ok!(clFinish(setup.queue));
    assert!(status(fill) < 0);
}

#[test]
fn out_of_order_commands_pass_markers_but_not_barriers() {
    let setup = Setup::new().with_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    let (buffer, gate, mut marker) = (setup.buffer(&[0u8]), setup.user_event(), null_mut());
    let held = setup.fill(buffer, 1, &[gate]);
    // Enough finished commands that the queue prunes its list around the unfinished one.
    (0..20).for_each(|_| ok!(clWaitForEvents(1, &setup.fill(buffer, 2, &[]))));
    ok!(clEnqueueMarker(setup.queue, &mut marker));
    assert_eq!(setup.read::<u8>(buffer), [2]);
    ok!(clEnqueueBarrier(setup.queue));
    let behind = setup.fill(buffer, 3, &[]);
    assert_eq!([held, marker, behind].map(status), [CL_QUEUED; 3]);
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    ok!(clFinish(setup.queue));
    assert_eq!([held, marker, behind].map(status), [CL_COMPLETE; 3]);
    assert_eq!(setup.read::<u8>(buffer), [3]);
}

#[test]
fn profiled_times_ascend_through_the_queue() {
    let plain = Setup::new();
    let setup = plain.with_queue(CL_QUEUE_PROFILING_ENABLE);
    let (buffer, gate) = (setup.buffer(&[0u8; 4096]), setup.user_event());
    let (first, second) = (setup.fill(buffer, 1, &[gate]), setup.fill(buffer, 2, &[]));
    let ask = |event| cl!(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 0, null_mut(), null_mut()));
    assert_eq!(ask(first), CL_PROFILING_INFO_NOT_AVAILABLE);
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    let unprofiled = plain.fill(buffer, 3, &[second]);
    ok!(clWaitForEvents(1, &unprofiled));
    assert_eq!([gate, unprofiled].map(ask), [CL_PROFILING_INFO_NOT_AVAILABLE; 2]);
    let [first, second] = [first, second].map(|event| {
        [CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT, CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END]
            .map(|stage| info!(u64, clGetEventProfilingInfo(event, stage)))
    });
    let times = [first[0], second[0], first[1], first[2], first[3], second[1], second[2], second[3]];
    assert!(times[0] > 0 && times.is_sorted(), "{times:?}");
}

#[test]
fn a_long_chain_needs_no_stack() {
    let setup = Setup::new();
    let gate = setup.user_event();
    ok!(clEnqueueWaitForEvents(setup.queue, 1, &gate));
    (0..100_000).for_each(|_| ok!(clEnqueueBarrier(setup.queue)));
    let last = setup.fill(setup.buffer(&[0u8]), 1, &[]);
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    ok!(clFinish(setup.queue));
    assert_eq!(status(last), CL_COMPLETE);
}

/// Each thread's commands form one chain that hops between shared queues of both kinds.
#[test]
fn threads_that_share_queues_each_see_their_own_order() {
    let setup = Setup::new();
    let queues = [setup, setup.with_queue(0), setup.with_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)];
    let run = |thread: usize| {
        let queues = &queues;
        let (source, target) = (queues[0].buffer(&[0u8; 64]), queues[0].buffer(&[0u8; 64]));
        for round in 0..1500 {
            let pick = |salt: usize| &queues[(round / salt + thread) % queues.len()];
            let (filled, mut copied) = (pick(1).fill(source, round as u8, &[]), null_mut());
            ok!(clEnqueueCopyBuffer(pick(3).queue, source, target, 0, 0, 64, 1, &filled, &mut copied));
            if round % 2 == 0 {
                ok!(clWaitForEvents(1, &copied))
            } else {
                ok!(clFinish(pick(3).queue))
            }
            assert_eq!(pick(7).read::<u8>(target), [round as u8; 64]);
            [filled, copied].into_iter().for_each(|event| ok!(clReleaseEvent(event)));
        }
    };
    std::thread::scope(|scope| (0..8).for_each(|thread| drop(scope.spawn(move || run(thread)))));
}
