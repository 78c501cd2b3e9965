//! An enqueued kernel: the arguments and settings of the moment of its enqueue, and the call into its code.

use super::cancellation::Cancellation;
use super::job::Chunks;
use super::kernel::{ArgumentValue, Code};
use super::observer::{Moment, Observer};
use super::{Event, Memory, Queue, watchdog};
use crate::jit::{Argument, Launch, LaunchError, LaunchOptions, MemoryView, NdRange, Safety, Scratch};
use crate::settings;
use crate::sys::fork::PerProcess;
use crate::sys::output;
use crate::sys::sync::Mutex;
use parking_lot::RwLock;
use smallvec::SmallVec;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

static PRINTF_SINK: RwLock<fn(&[u8])> = RwLock::new(print_to_stdout);

/// Sends the output of kernels' `printf` to `sink`, not to standard output.
///
/// It is called before the kernel's event completes, on the thread that ran the command.
pub fn set_printf_sink(sink: fn(&[u8])) {
    *PRINTF_SINK.write() = sink;
}

fn print_to_stdout(text: &[u8]) {
    static STDOUT: PerProcess<Mutex<output::Stream>> = PerProcess::new(|| Mutex::new(output::STDOUT));
    // As with C's printf, a closed output is no reason to fail.
    let _ = STDOUT.lock().write_all(text);
}

pub struct Dispatch {
    code: Arc<Code>,
    range: NdRange,
    arguments: Vec<ArgumentValue<Arc<Memory>>>,
    safety: Safety,
    timeout: Option<Duration>,
    is_cancellable: bool,
    observer: Option<Observer>,
}

impl Dispatch {
    pub(super) fn new(code: Arc<Code>, range: NdRange, arguments: Vec<ArgumentValue<Arc<Memory>>>) -> Dispatch {
        Dispatch {
            code,
            range,
            arguments,
            safety: settings::safety(),
            timeout: settings::timeout(),
            is_cancellable: Cancellation::is_expected(),
            observer: Observer::take_next(),
        }
    }

    /// Bytes of local memory that one work-group needs.
    pub fn local_bytes(&self) -> u64 {
        self.code.local_bytes(&self.arguments)
    }

    /// The error is the report of why the command failed.
    pub(super) fn run(&self, queue: &Queue, command: &Arc<Event>) -> Result<(), String> {
        let name = &self.code.kernel.signature().name;
        let describe = |error: LaunchError| format!("{name}: {error}");
        if queue.cancellation.covers(command.sequence()) {
            return Err(format!("{name}: cancelled"));
        }
        let launch = Arc::new(self.prepare().map_err(describe)?);
        if self.is_cancellable {
            queue.cancellation.follow(&launch, command.sequence());
        }
        let scratch = launch.scratch().map_err(describe)?;
        let run = || self.execute(&launch, scratch, queue, command);
        let exceeded = match self.timeout {
            Some(limit) => watchdog::supervise(&launch, limit, run).then_some(limit),
            None => {
                run();
                None
            }
        };
        let outcome = launch.finish();
        if !outcome.printed.is_empty() {
            let sink = *PRINTF_SINK.read();
            sink(&outcome.printed);
        }
        if outcome.failed {
            let timed_out =
                exceeded.map(|limit| format!("{name}: stopped after {} ms (timeout_ms)", limit.as_millis()));
            let causes: Vec<String> = timed_out.into_iter().chain(outcome.report).collect();
            return Err(if causes.is_empty() { format!("{name}: failed") } else { causes.join("; ") });
        }
        if let Some(report) = outcome.report.filter(|_| !self.code.has_reported.swap(true, Relaxed)) {
            queue.report(&report);
        }
        Ok(())
    }

    fn execute(&self, launch: &Arc<Launch>, mut scratch: Scratch, queue: &Queue, command: &Arc<Event>) {
        let own = |chunks: Chunks| launch.run_chunks(&mut scratch, chunks);
        let shared = launch.clone();
        let help = move |chunks: Chunks| {
            if let Some(mut scratch) = shared.scratch_for_helper() {
                shared.run_chunks(&mut scratch, chunks);
            }
        };
        self.observer.iter().for_each(|observer| observer.tell(Moment::Started));
        command.timing(|| self.code.pace.run(launch.units(), queue.device.compute_units, own, help));
        self.observer.iter().for_each(|observer| observer.tell(Moment::Ended));
    }

    fn prepare(&self) -> Result<Launch, LaunchError> {
        let arguments: SmallVec<[Argument; 8]> = self.arguments.iter().map(for_compiler).collect();
        let options = LaunchOptions {
            safety: self.safety,
            interruptible: self.timeout.is_some() || self.is_cancellable,
            on_compile: self.observer.as_ref().map(|observer| observer as _),
            cpu: settings::fixed().cpu.as_deref(),
            cache_dir: settings::fixed().cache_dir.as_deref(),
            ..LaunchOptions::default()
        };
        // SAFETY: `self` holds the memory objects alive, and `run` returns only when every unit has run.
        unsafe { Launch::new(&self.code.kernel, &self.range, &arguments, &options) }
    }
}

fn for_compiler(argument: &ArgumentValue<Arc<Memory>>) -> Argument<'_> {
    match argument {
        ArgumentValue::Bytes(bytes) => Argument::Value(bytes),
        ArgumentValue::NullBuffer => Argument::Buffer(MemoryView { address: 0, size: 0, read_only: false }),
        ArgumentValue::Memory(memory) => match &memory.image {
            Some(image) => Argument::Image(memory.view(), image.layout()),
            None => Argument::Buffer(memory.view()),
        },
        &ArgumentValue::Local { size } => Argument::Local { size },
        &ArgumentValue::Sampler(bits) => Argument::Sampler(bits),
    }
}
