//! What the sanitizer makes of the host's commands. Each test has a process of its own, for the setting.

use crate::support::*;
use jocl_rs::api::take_failure_report;
use jocl_rs::settings;

const SANITIZE: &[(&str, &str)] = &[("JOCL_RS_SAFETY", "sanitize")];
const SOURCE: &str = "kernel void twice(global const int* in, global int* out) {
    out[get_global_id(0)] = 2 * in[get_global_id(0)];
}
kernel void upper_half(global int* out) { out[4 + get_global_id(0)] = 1; }
kernel void sum(global const int* in, global int* out) { *out += in[get_global_id(0)]; }
kernel void shade(read_only image2d_t in, write_only image2d_t out) {
    write_imageui(out, (int2)(0, 0), read_imageui(in, (int2)(get_global_id(0), 0)));
}";

fn fresh(setup: &Setup, ints: usize) -> cl_mem {
    create!(clCreateBuffer(setup.context, 0, 4 * ints, null_mut())).unwrap()
}

fn write(setup: &Setup, buffer: cl_mem, first_byte: usize, bytes: &[u8]) {
    let host = bytes.as_ptr().cast();
    ok!(clEnqueueWriteBuffer(setup.queue, buffer, CL_TRUE, first_byte, bytes.len(), host, 0, null(), null_mut()));
}

/// The report of the queue's commands so far, or an empty one.
fn verdict(setup: &Setup) -> String {
    let code = cl!(clFinish(setup.queue));
    let report = take_failure_report().unwrap_or_default();
    assert_eq!(code, if report.is_empty() { CL_SUCCESS } else { CL_OUT_OF_RESOURCES });
    report
}

fn verdict_on_input(setup: &Setup, input: cl_mem) -> String {
    setup.launch(setup.kernel(SOURCE, "twice", &[input, fresh(setup, 8)]), 8);
    verdict(setup)
}

#[test]
fn each_way_to_set_a_buffer_counts_to_the_byte() {
    if !is_in_own_process(SANITIZE) {
        return;
    }
    let setup = Setup::new();
    let (input, copy) = (fresh(&setup, 8), fresh(&setup, 8));
    let never = "twice, line 2: stores an uninitialised value, from in[0], in work-item (0, 0, 0); nothing has written \
                 to that buffer, which may lack a putWriteBuffer";
    assert_eq!(verdict_on_input(&setup, input), never);
    assert_eq!(*setup.reports.lock().unwrap(), [never]);

    write(&setup, input, 0, &[1; 7]);
    assert!(verdict_on_input(&setup, input).ends_with("from in[1], in work-item (1, 0, 0)"));
    ok!(clEnqueueFillBuffer(setup.queue, input, bytes_of(&0u8), 1, 7, 5, 0, null(), null_mut()));
    setup.launch(setup.kernel(SOURCE, "upper_half", &[input]), 4);
    let map = |flags| create!(clEnqueueMapBuffer(setup.queue, input, CL_TRUE, flags, 12, 4, 0, null(), null_mut()));
    map(CL_MAP_READ).unwrap();
    ok!(clEnqueueCopyBuffer(setup.queue, input, copy, 0, 0, 32, 0, null(), null_mut()));
    assert!(verdict_on_input(&setup, copy).contains("from in[3]"));
    map(CL_MAP_WRITE).unwrap();
    assert_eq!(verdict_on_input(&setup, input), "");
    assert_eq!(verdict_on_input(&setup, setup.buffer(&[0; 8])), "");
}

#[test]
fn a_sub_buffer_shares_what_is_set() {
    if !is_in_own_process(SANITIZE) {
        return;
    }
    let setup = Setup::new();
    let parent = fresh(&setup, 64);
    let [first, second] = [0, 128].map(|origin| sub_buffer(parent, 0, origin, 32).unwrap());
    write(&setup, parent, 128, &[1; 32]);
    assert!(verdict_on_input(&setup, first).contains("nothing has written"));
    setup.launch(setup.kernel(SOURCE, "twice", &[second, first]), 8);
    assert_eq!(verdict_on_input(&setup, parent), "");
}

#[test]
fn what_was_filled_in_another_mode_is_set() {
    if !is_in_own_process(&[]) {
        return;
    }
    let setup = Setup::new();
    let [written, computed, untouched] = [8; 3].map(|ints| fresh(&setup, ints));
    write(&setup, written, 0, &[1; 4]);
    let kernel = setup.kernel(SOURCE, "twice", &[written, computed]);
    setup.launch(kernel, 8);
    assert_eq!(verdict(&setup), "");

    settings::set("safety", "sanitize").unwrap();
    assert_eq!([written, computed].map(|input| verdict_on_input(&setup, input)), ["", ""]);
    set_argument(kernel, 0, &untouched);
    setup.launch(kernel, 8);
    assert!(verdict(&setup).contains("uninitialised"));
}

#[test]
fn images_are_watched_too() {
    if !is_in_own_process(SANITIZE) {
        return;
    }
    let setup = Setup::new();
    let format = cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNSIGNED_INT8 };
    let image =
        |flags, host: *mut u32| create!(clCreateImage2D(setup.context, flags, &format, 2, 1, 0, host.cast())).unwrap();
    let shade = |input, items| {
        setup.launch(setup.kernel(SOURCE, "shade", &[input, image(0, null_mut())]), items);
        verdict(&setup)
    };
    let filled = image(CL_MEM_COPY_HOST_PTR, [1, 2].as_mut_ptr());
    assert_eq!(shade(filled, 1), "");
    assert!(shade(filled, 2).contains("data race on out[0]: line 7 writes it"));
    assert!(shade(image(0, null_mut()), 1).contains("line 7: stores an uninitialised value, from in["));
}

#[test]
fn findings_can_be_accepted_or_left_unchecked() {
    if !is_in_own_process(SANITIZE) {
        return;
    }
    let setup = Setup::new();
    let found_with = |name, value| {
        let before = settings::get(name).unwrap();
        settings::set(name, value).unwrap();
        assert_eq!(settings::get(name).unwrap(), value);
        setup.launch(setup.kernel(SOURCE, "sum", &[fresh(&setup, 8), setup.buffer(&[0])]), 8);
        settings::set(name, &before).unwrap();
        let report = verdict(&setup);
        ["data race", "uninitialised"].map(|words| report.contains(words))
    };
    assert_eq!(found_with("accept", "sum:4,twice:5,twice"), [true, true]);
    assert_eq!([found_with("accept", "twice,sum:5"), found_with("accept", "sum")], [[false, false]; 2]);
    assert_eq!(found_with("checks", "bounds,races"), [true, false]);
    assert_eq!(found_with("checks", "uninitialised"), [false, true]);
}

/// `order` may order the second queue's read after the first's kernel, whose event it is given.
fn race_of_read(
    properties: cl_command_queue_properties,
    first_int: usize,
    order: impl Fn(&Setup, &Setup, cl_event),
) -> bool {
    let first = Setup::new().with_queue(properties);
    let second = first.with_queue(0);
    let second = if properties == 0 { &second } else { &first };
    let (buffer, mut host) = (first.buffer(&[0; 8]), [0; 4]);
    order(&first, second, first.launch(first.kernel(SOURCE, "upper_half", &[buffer]), 4));
    let host = host.as_mut_ptr().cast();
    ok!(clEnqueueReadBuffer(second.queue, buffer, CL_FALSE, 4 * first_int, 16, host, 0, null(), null_mut()));
    let report = verdict(second) + &verdict(&first);
    let race = "data race on byte 16 of a memory object: the kernel upper_half writes it through out, and a read by the \
                host reads it, with no event or queue to order them";
    assert!(report.is_empty() || report == race, "{report}");
    !report.is_empty()
}

#[test]
fn commands_race_unless_something_orders_them() {
    if !is_in_own_process(SANITIZE) {
        return;
    }
    for properties in [0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE] {
        assert!(race_of_read(properties, 1, |_, _, _| {}));
        assert!(!race_of_read(properties, 0, |_, _, _| {}), "other bytes");
        assert!(!race_of_read(properties, 1, |first, _, _| ok!(clFinish(first.queue))));
        assert!(!race_of_read(properties, 1, |_, _, kernel| ok!(clWaitForEvents(1, &kernel))));
        assert!(!race_of_read(properties, 1, |_, _, kernel| while status(kernel) != CL_COMPLETE {}));
        assert!(!race_of_read(properties, 1, |_, second, kernel| ok!(clEnqueueWaitForEvents(
            second.queue,
            1,
            &kernel
        ))));
        // That the kernel has had time to end orders nothing.
        assert!(race_of_read(properties, 1, |first, _, _| {
            ok!(clFlush(first.queue));
            std::thread::sleep(std::time::Duration::from_millis(500));
        }));
    }
    assert!(!race_of_read(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 1, |first, _, _| ok!(clEnqueueBarrier(first.queue))));
}

#[test]
fn a_user_event_hands_on_what_the_host_has_seen() {
    if !is_in_own_process(SANITIZE) {
        return;
    }
    let first = Setup::new();
    let (second, buffer, gate) = (first.with_queue(0), first.buffer(&[0; 8]), first.user_event());
    second.fill(buffer, 1, &[gate]);
    first.launch(first.kernel(SOURCE, "upper_half", &[buffer]), 4);
    assert_eq!(verdict(&first), "");
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_eq!(verdict(&second), "");
}

#[test]
fn a_large_launch_has_the_same_verdict_on_all_threads() {
    if !is_in_own_process(SANITIZE) {
        return;
    }
    let setup = Setup::new();
    let source =
        "kernel void k(global int* out, global int* last) { out[get_global_id(0) % *last] = get_global_id(0); }";
    for (last, is_found) in [(1 << 20, false), ((1 << 20) - 1, true)] {
        setup.launch(setup.kernel(source, "k", &[fresh(&setup, 1 << 20), setup.buffer(&[last])]), 1 << 20);
        let race = "out[0]: line 1 writes it in work-item (0, 0, 0), and line 1 writes it in work-item (1048575, 0, 0)";
        assert_eq!(verdict(&setup).contains(race), is_found);
    }
}

const ON_FOUR_THREADS: &[(&str, &str)] = &[SANITIZE[0], ("JOCL_RS_THREADS", "4")];

#[test]
fn many_threads_find_what_one_does() {
    if !is_in_own_process(ON_FOUR_THREADS) {
        return;
    }
    // Other threads come to line 5 long before the first comes to line 3.
    let source = "kernel void k(global int* cell, global int* flag, global int* out) {
        int i = get_global_id(0), sum = 0;
        if (i == 16000) *cell = *flag = 1;
        if (i == 16016) sum = *cell;
        if (i > 16384) sum = *cell;
        if (i == 49152) sum += *flag;
        out[i] += sum;
    }";
    let (setup, items) = (Setup::new(), 1 << 16);
    let race = |on, line, item| {
        format!(
            "k: data race on {on}[0]: line 3 writes it in work-item (16000, 0, 0), and line {line} reads it in \
             work-item ({item}, 0, 0), with nothing to order them"
        )
    };
    let unset = "k, line 7: stores an uninitialised value, from out[0], in work-item (0, 0, 0); nothing has written to \
                 that buffer, which may lack a putWriteBuffer";
    let expected = [race("cell", 4, 16016), race("cell", 5, 16385), race("flag", 6, 49152), unset.into()].join("\n");
    for _ in 0..8 {
        setup.launch(setup.kernel(source, "k", &[setup.buffer(&[0]), setup.buffer(&[0]), fresh(&setup, items)]), items);
        assert_eq!(verdict(&setup), expected);
    }
}
