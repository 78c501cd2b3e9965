//! An enqueued kernel: the arguments and settings of the moment of its enqueue, and the call into its code.

use super::built_kernel::{ArgumentValue, BuiltKernel};
use super::cancellation::Cancellation;
use super::failure::CommandError;
use super::history::Deeds;
use super::job::Chunks;
use super::launch_settings::LaunchSettings;
use super::observer::{Moment, Observer};
use super::shared_memory::{SharedAllocation, SharedMemory};
use super::{Memory, watching};
use crate::abi::KernelSignature;
use crate::jit::{Argument, LaunchOptions, MemoryView, NdRange, Scratch, Slice, TieredLaunch};
use crate::jit::{Filter, ResourceError, Watch, WholeRange, supervise};
use crate::sys::fork::PerProcess;
use crate::sys::output;
use crate::sys::sync::Mutex;
use opencl_sys::CL_MEM_SVM_ATOMICS;
use parking_lot::RwLock;
use smallvec::SmallVec;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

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

/// What a launch has to do with shared virtual memory.
pub(super) struct Reach {
    /// The kernel, or the host while it runs, may get at that memory other than through one argument.
    pub leaves_arguments: bool,
    /// An argument is only a part of its allocation, and only a failed check leads to the rest.
    pub has_inner_pointer: bool,
}

impl Reach {
    pub fn of(signature: &KernelSignature) -> Reach {
        Reach { leaves_arguments: signature.follows_pointers, has_inner_pointer: false }
    }

    /// Notes an argument that spans `size` bytes of `allocation`.
    pub fn include(&mut self, allocation: &SharedAllocation, size: usize) {
        self.has_inner_pointer |= size != allocation.size;
        self.leaves_arguments |= self.has_inner_pointer || allocation.flags & CL_MEM_SVM_ATOMICS != 0;
    }
}

pub struct Dispatch {
    code: Arc<BuiltKernel>,
    range: NdRange,
    arguments: Vec<ArgumentValue<Arc<Memory>>>,
    reaches_shared_memory: bool,
    settings: LaunchSettings,
    observer: Option<Arc<Observer>>,
}

impl Dispatch {
    pub(super) fn new(
        code: Arc<BuiltKernel>,
        range: NdRange,
        arguments: Vec<ArgumentValue<Arc<Memory>>>,
        reach: Reach,
    ) -> Dispatch {
        let settings =
            if reach.has_inner_pointer { LaunchSettings::now().at_least_guarded() } else { LaunchSettings::now() };
        let (reaches_shared_memory, observer) = (reach.leaves_arguments, Observer::take_next());
        Dispatch { code, range, arguments, reaches_shared_memory, settings, observer }
    }

    /// Bytes of local memory that one work-group needs.
    pub fn local_bytes(&self) -> u64 {
        self.code.local_bytes(&self.arguments)
    }

    /// Runs the kernel on up to `threads` threads, as the command at `position` of a queue that has `cancellation`.
    /// `timing` is handed the part that a profile counts, and `deeds` get what a sanitized kernel has touched. Returns
    /// the report of a fault that the kernel survived.
    pub(super) fn run(
        &self,
        shared_memory: &SharedMemory,
        cancellation: &Cancellation,
        position: u64,
        threads: usize,
        deeds: Option<&mut Deeds>,
        timing: impl FnOnce(&mut dyn FnMut()),
    ) -> Result<Option<String>, CommandError> {
        let name = || self.code.kernel.signature().name.clone();
        let not_launched = |cause| CommandError::NotLaunched { kernel: name(), cause };
        if cancellation.covers(position) {
            return Err(CommandError::Cancelled { kernel: name() });
        }
        let (kernel, background) = (&self.code.kernel, self.settings.background());
        self.code.begin_launch().for_each(|later| self.settings.predict_launch(&later.kernel, &self.range));
        let variables = self.code.variables.arguments_for(kernel.signature());
        let arguments: SmallVec<[Argument; 8]> = self.arguments.iter().map(for_launch).chain(variables).collect();
        let snapshot = self.reaches_shared_memory.then(|| shared_memory.snapshot()).flatten();
        let whole = self.range.has_partial_groups().then(|| WholeRange { range: self.range, status: Arc::default() });
        let parts = whole.as_ref().map(|_| kernel.parts_of(&self.range));
        let on_compile = self.observer.clone().map(|observer| observer as _);
        let watch = self.watch(deeds.is_some()).map_err(|error| not_launched(error.into()))?;
        let options = LaunchOptions {
            on_compile: on_compile.as_ref(),
            watch: watch.as_ref(),
            shared_memory: snapshot.as_ref().map(|snapshot| &snapshot.views),
            whole: whole.as_ref(),
            ..self.settings.options()
        };
        // SAFETY: `api` has checked the range and the arguments. `self` and `snapshot` hold the memory alive, and this
        // returns only when every unit has run.
        let bind = |range| unsafe { TieredLaunch::new(kernel, range, &arguments, &options, background, threads) };
        let (first, others) = parts.as_deref().and_then(<[_]>::split_first).unwrap_or((&self.range, &[]));
        let launch = bind(first).map_err(not_launched)?;
        let others = others.iter().map(bind).collect::<Result<Vec<_>, _>>().map_err(not_launched)?;
        let status = launch.first().status().clone();
        if self.settings.is_cancellable {
            cancellation.follow(&status, position);
        }
        let scratch = launch.first().scratch().map_err(not_launched)?;
        let run = || self.execute(std::iter::once(launch).chain(others), scratch, timing);
        let exceeded = match self.settings.timeout {
            Some(limit) => supervise(&status, limit, run).then_some(limit),
            None => {
                run();
                None
            }
        };
        let outcome = status.finish();
        if let Some((deeds, watch)) = deeds.zip(watch.as_ref()) {
            *deeds = watching::deeds(self.code.kernel.signature(), &self.arguments, watch);
        }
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

    /// `None` for a launch that is not sanitized. That may set any byte of what it can write.
    fn watch(&self, records_footprints: bool) -> Result<Option<Arc<Watch>>, ResourceError> {
        let Some(filter) = &self.settings.filter else {
            let objects = self.arguments.iter().filter_map(watching::memory_of);
            objects.filter(|memory| !memory.view().read_only).for_each(|memory| memory.storage.contents.set_all());
            return Ok(None);
        };
        watching::watch(&self.arguments, Filter::clone(filter), records_footprints).map(Some)
    }

    fn execute<'a>(
        &self,
        mut parts: impl Iterator<Item = TieredLaunch<'a>>,
        scratch: Scratch,
        timing: impl FnOnce(&mut dyn FnMut()),
    ) {
        let mut scratch = Some(scratch);
        self.observer.iter().for_each(|observer| observer.tell(Moment::Started));
        timing(&mut || parts.by_ref().for_each(|part| part.run(|slice| self.run_slice(slice, &mut scratch))));
        self.observer.iter().for_each(|observer| observer.tell(Moment::Ended));
    }

    /// `scratch` is this thread's, and is replaced if the slice's code needs more.
    fn run_slice(&self, Slice { launch, threads, .. }: &Slice, scratch: &mut Option<Scratch>) {
        scratch.take_if(|scratch| scratch.size() < launch.scratch_bytes());
        let scratch = match scratch.take().map_or_else(|| launch.scratch(), Ok) {
            Ok(enough) => scratch.insert(enough),
            Err(error) => return launch.status().fail(&self.code.kernel.signature().name, error),
        };
        let own = |chunks: Chunks| launch.run_chunks(scratch, chunks);
        let shared = launch.clone();
        let help = move |chunks: Chunks| {
            if shared.admits_helper()
                && let Some(mut scratch) = shared.scratch_for_helper()
            {
                shared.run_chunks(&mut scratch, chunks);
            }
        };
        self.code.unit_cost.run(launch.units(), *threads, own, help);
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
        ArgumentValue::SharedPointer(_) => unreachable!("an enqueue makes a memory object of a pointer"),
        &ArgumentValue::Local { size } => Argument::Local { size },
        &ArgumentValue::Sampler(bits) => Argument::Sampler(bits),
    }
}
