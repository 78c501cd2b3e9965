//! Our compiler, as the fuzzer drives it. No other file here knows its Rust API or the wording of its log.

use crate::case::Case;
use crate::memory::Buffer;
use crate::tally::note;
use jocl_rs::jit::{self, Argument, Launch, LaunchOptions, MemoryView, Program, check_cpu};
pub use jocl_rs::jit::{NdRange as Range, Safety};
use parking_lot::Mutex;
use std::time::{Duration, Instant};

pub struct Kernel(jit::Kernel);

#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// `None` leaves the choice to the compiler.
    pub lanes: Option<u32>,
    /// Asks at once for the code that a kernel gets after long: with speculation, and `n` as a constant.
    pub hot: bool,
    pub n: i32,
    /// Holds the thread up in mid-launch, which the tuner counts as running time though it costs no processor time.
    pub pause: Duration,
}

/// What the compiler did for a launch.
#[derive(Clone, Copy, Default)]
pub struct Activity {
    /// How long it compiled, if it did.
    pub compile_time: Option<Duration>,
    /// The tuner judged a candidate that had shared the launches before.
    pub has_verdict: bool,
}

static LOG: Mutex<Vec<String>> = Mutex::new(Vec::new());
/// Whether a candidate with specialised arguments has run for the newest kernel.
static WAS_SPECIALISED: Mutex<bool> = Mutex::new(false);

struct Listener;

impl log::Log for Listener {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        LOG.lock().push(record.args().to_string());
    }

    fn flush(&self) {}
}

/// The log alone tells which code the tuner tries.
pub fn listen() {
    log::set_logger(&Listener).expect("the only logger");
    log::set_max_level(log::LevelFilter::Debug);
}

impl Kernel {
    pub fn build(source: &str) -> Result<Kernel, String> {
        *WAS_SPECIALISED.lock() = false;
        let built = Program::build(source.as_bytes(), b"-w").map_err(|error| format!("build: {error:?}"))?;
        Ok(Kernel(jit::Kernel::new(built.program.kernels().first().ok_or("build: no kernel")?)))
    }

    pub fn launch(&self, case: &Case, run: Run, buffers: &mut [Buffer]) -> Result<Activity, String> {
        let n = run.n.to_ne_bytes();
        let mut arguments: Vec<Argument> = buffers
            .iter_mut()
            .map(|buffer| MemoryView { address: buffer.start() as usize, size: buffer.size, read_only: false })
            .map(Argument::Buffer)
            .collect();
        arguments.push(Argument::Value(&n));
        let cpu = case.cpu.filter(|name| check_cpu(name).is_ok());
        let options = LaunchOptions {
            safety: case.safety,
            cpu,
            lanes: run.lanes,
            hot: run.hot,
            canaries: true,
            ..LaunchOptions::default()
        };
        let started = Instant::now();
        // SAFETY: `buffers` owns the memory, and is not touched until the last run below has returned.
        let launch = unsafe { Launch::new(&self.0, &case.range, &arguments, &options) }
            .map_err(|error| format!("launch: {run:?}, {error:?}"))?;
        let preparation = started.elapsed();
        // Out of order, as a pool of threads might take them.
        launch.run(launch.units() / 3..launch.units());
        let pause = std::iter::from_fn(|| {
            std::thread::sleep(run.pause);
            None
        });
        let mut scratch = launch.scratch().map_err(|error| format!("launch: {run:?}, {error:?}"))?;
        launch.run_chunks(&mut scratch, &mut std::iter::once(0..launch.units() / 3).chain(pause));

        let outcome = launch.finish();
        // A scratch canary that was overwritten fails the launch.
        if outcome.failed || (case.portable && outcome.report.is_some()) {
            return Err(format!("fault: {run:?}, {outcome:?}"));
        }
        note(format!("lanes: {:2}", launch.lanes()));
        note(match (case.cpu, cpu) {
            (Some(wanted), None) => format!("cpu: the host's, which can't run {wanted}"),
            _ => format!("cpu: {}", cpu.unwrap_or("the host's")),
        });
        read_log(preparation)
    }
}

fn read_log(preparation: Duration) -> Result<Activity, String> {
    let mut activity = Activity::default();
    for line in std::mem::take(&mut *LOG.lock()) {
        if line.starts_with("fuzz keeps its code") {
            return Err(format!("candidate: {line}"));
        } else if line.starts_with("fuzz runs on ") {
            activity.compile_time = Some(preparation);
        } else if let Some((_, codes)) = line.split_once(" times as long on ") {
            let (candidate, current) = codes.split_once(" as on ").expect("a verdict names two codes");
            note_candidate(candidate, current);
            activity.has_verdict = true;
        }
    }
    Ok(activity)
}

/// Each is described as in `8 lanes (1 values compiled in, …)`.
fn note_candidate(candidate: &str, current: &str) {
    let is_specialised = |code: &str| !code.contains("(0 values");
    let [lanes, current_lanes] = [candidate, current].map(|code| code.split(' ').next());
    note(if is_specialised(candidate) && !is_specialised(current) {
        // The tuner specialises a second time only after it has withdrawn the first.
        match std::mem::replace(&mut *WAS_SPECIALISED.lock(), true) {
            false => "tuner: specialised arguments",
            true => "tuner: specialised arguments, after a withdrawal",
        }
    } else if lanes == current_lanes {
        "tuner: speculation alone"
    } else if lanes == Some("1") {
        "tuner: one lane"
    } else {
        "tuner: another number of lanes"
    });
}
