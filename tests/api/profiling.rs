//! What an event's times cover. The tests compare moments with each other, and none depends on speed.

use crate::support::*;
use std::sync::Mutex;
use std::time::Instant;

/// When the compiler made code.
struct Compiles(Mutex<Vec<Instant>>);

impl log::Log for Compiles {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        if record.args().to_string().starts_with("profiled runs on") {
            self.0.lock().unwrap().push(Instant::now());
        }
    }

    fn flush(&self) {}
}

fn times(event: cl_event) -> [u64; 4] {
    ok!(clWaitForEvents(1, &event));
    [CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT, CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END]
        .map(|name| info!(u64, clGetEventProfilingInfo(event, name)))
}

#[test]
fn a_kernel_starts_after_its_first_compile_and_after_the_tuners() {
    static COMPILES: Compiles = Compiles(Mutex::new(Vec::new()));
    if !is_in_own_process(&[]) {
        return;
    }
    log::set_logger(&COMPILES).unwrap();
    log::set_max_level(log::LevelFilter::Debug);
    let setup = Setup::new().with_queue(CL_QUEUE_PROFILING_ENABLE);
    let source =
        "kernel void profiled(global uint* out, uint n) { out[get_global_id(0)] = (uint)get_global_id(0) % n; }";
    let kernel = setup.kernel(source, "profiled", &[setup.buffer(&vec![0u32; 1 << 16])]);
    assert_eq!(set_argument(kernel, 1, &7u32), CL_SUCCESS);
    for launch in ["first", "tuning"] {
        let event = setup.launch(kernel, 1 << 16);
        let enqueued = Instant::now();
        let times @ [queued, _, started, _] = times(event);
        assert!(times.is_sorted(), "{times:?}");
        let compiled = COMPILES.0.lock().unwrap().pop().unwrap_or_else(|| panic!("the {launch} launch compiles"));
        assert!(u128::from(started - queued) >= (compiled - enqueued).as_nanos(), "the {launch} launch");
    }
}
