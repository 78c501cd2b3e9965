//! Which compiles a launch waits for, and what its event's times cover. The tests hold compiles up, and compare moments
//! with each other. None depends on speed.

use crate::support::*;
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(120);
const ITEMS: usize = 1 << 16;

/// Stops each compile at its line in the log, until its tier is let through.
struct Gate {
    state: Mutex<GateState>,
    changed: Condvar,
}

struct GateState {
    open: Vec<&'static str>,
    arrived: Vec<String>,
    passed: Vec<Instant>,
}

static GATE: Gate = Gate {
    state: Mutex::new(GateState { open: Vec::new(), arrived: Vec::new(), passed: Vec::new() }),
    changed: Condvar::new(),
};

impl Gate {
    fn wait_until<T>(&self, is_done: impl Fn(&GateState) -> bool, then: impl FnOnce(&mut GateState) -> T) -> T {
        let waited = self.changed.wait_timeout_while(self.state.lock().unwrap(), PATIENCE, |state| !is_done(state));
        let (mut state, wait) = waited.unwrap();
        if wait.timed_out() {
            eprintln!("stuck with the compiles {:?}", state.arrived);
            std::process::exit(1);
        }
        self.changed.notify_all();
        then(&mut state)
    }

    fn with<T>(&self, action: impl FnOnce(&mut GateState) -> T) -> T {
        self.wait_until(|_| true, action)
    }

    fn await_arrival(&self, tier: &str) {
        self.wait_until(|state| state.arrived.iter().any(|line| line.contains(tier)), |_| ());
    }
}

impl log::Log for Gate {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        let line = record.args().to_string();
        if line.starts_with("gated runs on") {
            self.with(|state| state.arrived.push(line.clone()));
            let is_open = |state: &GateState| state.open.iter().any(|tier| line.contains(tier));
            self.wait_until(is_open, |state| state.passed.push(Instant::now()));
        }
    }

    fn flush(&self) {}
}

/// The kernel has a divisor, for which the autotuner has a candidate.
fn gated_kernel() -> (Setup, cl_kernel, cl_mem) {
    log::set_logger(&GATE).unwrap();
    log::set_max_level(log::LevelFilter::Debug);
    let setup = Setup::new().with_queue(CL_QUEUE_PROFILING_ENABLE);
    let source = "kernel void gated(global uint* out, uint n) { out[get_global_id(0)] = (uint)get_global_id(0) % n; }";
    let out = setup.buffer(&vec![0u32; ITEMS]);
    let kernel = setup.kernel(source, "gated", &[out]);
    assert_eq!(set_argument(kernel, 1, &7u32), CL_SUCCESS);
    (setup, kernel, out)
}

fn times(event: cl_event) -> [u64; 4] {
    ok!(clWaitForEvents(1, &event));
    [CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT, CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END]
        .map(|name| info!(u64, clGetEventProfilingInfo(event, name)))
}

/// Launches the kernel, and only then lets its first compile go on.
fn assert_starts_after_compile(setup: &Setup, kernel: cl_kernel, tier: &'static str) {
    let event = setup.launch(kernel, ITEMS);
    let enqueued = Instant::now();
    GATE.with(|state| state.open.push(tier));
    let times @ [queued, _, started, _] = times(event);
    assert!(times.is_sorted(), "{times:?}");
    let compiled = GATE.with(|state| state.passed[0]);
    assert!(u128::from(started - queued) >= (compiled - enqueued).as_nanos());
}

#[test]
fn quick_code_is_begun_with_the_kernel_and_no_launch_waits_for_better() {
    if !is_in_own_process(&[]) {
        return;
    }
    let (setup, kernel, out) = gated_kernel();
    GATE.await_arrival("Quick");
    assert_starts_after_compile(&setup, kernel, "Quick");
    GATE.await_arrival("Optimised");
    assert_eq!(set_argument(kernel, 1, &9u32), CL_SUCCESS);
    times(setup.launch(kernel, ITEMS));
    assert!((0..).zip(setup.try_read::<u32>(out).unwrap()).all(|(id, value)| value == id % 9));
    assert_eq!(GATE.with(|state| state.passed.len()), 1);
}

#[test]
fn without_tuning_a_kernel_has_one_optimised_variant() {
    if !is_in_own_process(&[("JOCL_RS_TUNING", "off")]) {
        return;
    }
    let (setup, kernel, _) = gated_kernel();
    assert_starts_after_compile(&setup, kernel, "Optimised");
    (0..500).for_each(|_| _ = times(setup.launch(kernel, ITEMS)));
    assert_eq!(GATE.with(|state| state.arrived.len()), 1);
}

#[test]
fn a_launch_with_a_timeout_starts_on_optimised_code() {
    if !is_in_own_process(&[("JOCL_RS_TIMEOUT_MS", "100000")]) {
        return;
    }
    let (setup, kernel, _) = gated_kernel();
    assert_starts_after_compile(&setup, kernel, "Optimised");
    assert!(GATE.with(|state| state.arrived.iter().all(|line| !line.contains("Quick"))));
}
