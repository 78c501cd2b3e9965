//! An enqueued kernel: the arguments and settings of the moment of its enqueue, and the call into its code.

use super::built_kernel::{ArgumentValue, BuiltKernel};
use super::cancellation::Cancellation;
use super::failure::CommandError;
use super::job::Chunks;
use super::observer::{Moment, Observer};
use super::settings;
use super::{Memory, watchdog};
use crate::jit::{Argument, Launch, LaunchError, LaunchOptions, MemoryView, NdRange, Safety, Scratch};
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
    code: Arc<BuiltKernel>,
    range: NdRange,
    arguments: Vec<ArgumentValue<Arc<Memory>>>,
    safety: Safety,
    timeout: Option<Duration>,
    is_cancellable: bool,
    observer: Option<Observer>,
}

impl Dispatch {
    pub(super) fn new(code: Arc<BuiltKernel>, range: NdRange, arguments: Vec<ArgumentValue<Arc<Memory>>>) -> Dispatch {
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

    /// Runs the kernel on up to `threads` threads, as the command at `position` of a queue that has `cancellation`.
    /// `timing` is handed the part that a profile counts. Returns the report of a fault that the kernel survived.
    pub(super) fn run(
        &self,
        cancellation: &Cancellation,
        position: u64,
        threads: usize,
        timing: impl FnOnce(&mut dyn FnMut()),
    ) -> Result<Option<String>, CommandError> {
        let name = || self.code.kernel.signature().name.clone();
        let not_launched = |cause| CommandError::NotLaunched { kernel: name(), cause };
        if cancellation.covers(position) {
            return Err(CommandError::Cancelled { kernel: name() });
        }
        let launch = Arc::new(self.prepare().map_err(not_launched)?);
        if self.is_cancellable {
            cancellation.follow(&launch, position);
        }
        let scratch = launch.scratch().map_err(not_launched)?;
        let run = || self.execute(&launch, scratch, threads, timing);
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
        match (outcome.failed, exceeded, outcome.report) {
            (false, _, report) => Ok(report.filter(|_| !self.code.has_reported.swap(true, Relaxed))),
            (true, Some(limit), fault) => Err(CommandError::TimedOut { kernel: name(), limit, fault }),
            (true, None, Some(fault)) => Err(CommandError::Faulted(fault)),
            (true, None, None) => Err(CommandError::Interrupted { kernel: name() }),
        }
    }

    fn execute(
        &self,
        launch: &Arc<Launch>,
        mut scratch: Scratch,
        threads: usize,
        timing: impl FnOnce(&mut dyn FnMut()),
    ) {
        self.observer.iter().for_each(|observer| observer.tell(Moment::Started));
        timing(&mut || {
            let own = |chunks: Chunks| launch.run_chunks(&mut scratch, chunks);
            let shared = launch.clone();
            let help = move |chunks: Chunks| {
                if let Some(mut scratch) = shared.scratch_for_helper() {
                    shared.run_chunks(&mut scratch, chunks);
                }
            };
            self.code.unit_cost.run(launch.units(), threads, own, help);
        });
        self.observer.iter().for_each(|observer| observer.tell(Moment::Ended));
    }

    fn prepare(&self) -> Result<Launch, LaunchError> {
        let arguments: SmallVec<[Argument; 8]> = self.arguments.iter().map(for_launch).collect();
        let options = LaunchOptions {
            safety: self.safety,
            interruptible: self.timeout.is_some() || self.is_cancellable,
            on_compile: self.observer.as_ref().map(|observer| observer as _),
            cpu: settings::fixed().cpu.as_deref(),
            cache_dir: settings::fixed().cache_dir.as_deref(),
            ..LaunchOptions::default()
        };
        // SAFETY: `api` has checked the range and the arguments. `self` holds the memory objects alive, and `run` returns
        // only when every unit has run.
        unsafe { Launch::new(&self.code.kernel, &self.range, &arguments, &options) }
    }
}

fn for_launch(argument: &ArgumentValue<Arc<Memory>>) -> Argument<'_> {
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
