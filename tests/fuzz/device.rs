//! Our compiler, as the fuzzer drives it. No other file here knows its Rust API or the wording of its log.

use crate::case::Case;
use crate::memory::Buffer;
use crate::tally::note;
use jocl_rs::jit::{
    self, Argument, Background, CompileQueue, Launch, LaunchOptions, ManualThreads, MemoryView, Program, Tier,
    TieredLaunch, check_cpu,
};
pub use jocl_rs::jit::{NdRange as Range, Safety};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub struct Kernel {
    kernel: jit::Kernel,
    /// Compile between the slices of a launch, so that a seed fixes where new code comes in.
    threads: Arc<ManualThreads>,
    queue: Arc<CompileQueue>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Code {
    Quick,
    Optimised,
    /// The code that a kernel gets after long: with speculation, and `n` as a constant.
    Hot,
    /// As in an application: quick code, then optimised code, then the tuner's candidates.
    Tiered,
    /// With the sanitizer, which must find nothing.
    Sanitized,
}

#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// `None` leaves the choice to the compiler.
    pub lanes: Option<u32>,
    pub code: Code,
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
    pub fn build(case: &Case, source: &str) -> Result<Kernel, String> {
        *WAS_SPECIALISED.lock() = false;
        let built = Program::build(source.as_bytes(), case.build_options().to_bytes())
            .map_err(|error| format!("build: {error:?}"))?;
        let kernel = jit::Kernel::new(built.program.kernels().first().ok_or("build: no kernel")?);
        let threads = Arc::new(ManualThreads::default());
        Ok(Kernel { kernel, queue: CompileQueue::new(2, threads.clone()), threads })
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
            safety: if run.code == Code::Sanitized { Safety::Sanitize } else { case.safety },
            cpu,
            lanes: run.lanes,
            hot: run.code == Code::Hot,
            tier: if run.code == Code::Quick { Tier::Quick } else { Tier::Optimised },
            canaries: true,
            ..LaunchOptions::default()
        };
        let background = Background { queue: &self.queue, may_start_on_quick_code: true };
        let (background, started) = ((run.code == Code::Tiered).then_some(background), Instant::now());
        // SAFETY: `buffers` owns the memory, and is not touched until the last slice has run.
        let launch = unsafe { TieredLaunch::new(&self.kernel, &case.range, &arguments, &options, background, 1) }
            .map_err(|error| format!("launch: {run:?}, {error:?}"))?;
        let (mut compile_time, mut slices, mut pause) = (started.elapsed(), Vec::new(), run.pause);
        launch.run(|slice| {
            run_slice(&slice.launch, std::mem::take(&mut pause));
            slices.push(slice.launch.clone());
            let started = Instant::now();
            self.threads.run_all();
            compile_time += started.elapsed();
        });

        let outcome = slices[0].finish();
        // A scratch canary that was overwritten fails the launch.
        if outcome.failed || (case.portable && outcome.report.is_some()) {
            return Err(format!("fault: {run:?}, {outcome:?}"));
        }
        note(format!("lanes: {:2}", slices[slices.len() - 1].lanes()));
        if slices[0].is_quick() && !slices[slices.len() - 1].is_quick() {
            note("code: swapped in mid-launch");
        }
        note(match (case.cpu, cpu) {
            (Some(wanted), None) => format!("cpu: the host's, which can't run {wanted}"),
            _ => format!("cpu: {}", cpu.unwrap_or("the host's")),
        });
        read_log(compile_time)
    }
}

fn run_slice(launch: &Launch, pause: Duration) {
    // Out of order, as a pool of threads might take them.
    launch.run(launch.units() / 3..launch.units());
    let pause = std::iter::from_fn(|| {
        std::thread::sleep(pause);
        None
    });
    match launch.scratch() {
        Ok(mut scratch) => launch.run_chunks(&mut scratch, &mut std::iter::once(0..launch.units() / 3).chain(pause)),
        Err(error) => launch.status().fail("fuzz", error),
    }
}

fn read_log(compile_time: Duration) -> Result<Activity, String> {
    let mut activity = Activity::default();
    for line in std::mem::take(&mut *LOG.lock()) {
        if line.starts_with("fuzz keeps its code") || line.starts_with("fuzz has no quick code") {
            return Err(format!("candidate: {line}"));
        } else if line.starts_with("fuzz runs on ") {
            activity.compile_time = Some(compile_time);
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
