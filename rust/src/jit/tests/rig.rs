//! A real kernel on a fake clock, whose background work runs only when a test says so.

use crate::jit::clock::Clock;
use crate::jit::thresholds::TUNED_SLICE_TIME;
use crate::jit::*;
use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

/// What each compile, each sample and each run without a candidate seems to take.
const TICK: Duration = TUNED_SLICE_TIME;

fn tick() -> Duration {
    thread_local!(static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) });
    NOW.replace(NOW.get() + TICK)
}

pub struct Rig<'a> {
    pub kernel: Kernel,
    pub threads: Arc<ManualThreads>,
    pub queue: Arc<CompileQueue>,
    pub options: LaunchOptions<'a>,
    pub may_start_on_quick_code: bool,
}

pub struct Ran {
    pub slices: Vec<Arc<Launch>>,
    pub outcome: Outcome,
}

impl Ran {
    /// Whether the slices were on quick code, without repeats.
    pub fn quickness(&self) -> Vec<bool> {
        let mut quickness: Vec<bool> = self.slices.iter().map(|slice| slice.is_quick()).collect();
        quickness.dedup();
        quickness
    }

    pub fn last(&self) -> &Launch {
        self.slices.last().expect("a slice")
    }
}

pub fn range(global: [usize; 3], local: Option<[usize; 3]>) -> NdRange {
    NdRange { dimensions: 3, offset: [0; 3], global, local }
}

impl Rig<'_> {
    pub fn new(source: &str) -> Self {
        let mut kernel = Kernel::new(&Program::build(source.as_bytes(), b"").unwrap().program.kernels()[0]);
        // Each dry run seems to take too long.
        kernel.clock = Clock { wall: tick, thread: tick, supervise: |_, _, _| true };
        let threads = Arc::new(ManualThreads::default());
        let queue = CompileQueue::new(2, threads.clone());
        Rig { kernel, threads, queue, options: LaunchOptions::default(), may_start_on_quick_code: true }
    }

    /// Runs a kernel that takes `data` and then `values`. The background catches up after each slice from the one
    /// numbered `first_busy_slice`.
    pub fn run(&self, range: &NdRange, data: &mut [u32], values: &[u32], first_busy_slice: usize) -> Ran {
        let view = MemoryView { address: data.as_mut_ptr() as usize, size: size_of_val(data), read_only: false };
        let values: Vec<_> = values.iter().map(|value| value.to_ne_bytes()).collect();
        let arguments: Vec<_> =
            [Argument::Buffer(view)].into_iter().chain(values.iter().map(|it| Argument::Value(it))).collect();
        let background = Background { queue: &self.queue, may_start_on_quick_code: self.may_start_on_quick_code };
        // SAFETY: the launch runs only here, while `data` is borrowed.
        let launch = unsafe { TieredLaunch::new(&self.kernel, range, &arguments, &self.options, Some(background), 1) };
        let mut slices = Vec::new();
        launch.unwrap().run(|Slice { launch, .. }| {
            launch.run(0..launch.units() / 3);
            launch.run(launch.units() / 3..launch.units());
            if slices.len() >= first_busy_slice {
                self.threads.run_all();
            }
            slices.push(launch.clone());
        });
        Ran { outcome: slices[0].finish(), slices }
    }
}
