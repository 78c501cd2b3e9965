//! What the settings ask of a kernel's code, and the process's one compile queue that it comes from.

#![forbid(unsafe_code)]

use super::cancellation::Cancellation;
use super::settings::{self, Tuning};
use super::workers::POOL;
use crate::jit::{
    self, Background, CompileQueue, CompileThreads, Filter, LaunchOptions, NdRange, Safety, Task, WarmUp,
};
use crate::sys::fork::PerProcess;
use crate::sys::thread::spawn_detached;
use std::sync::Arc;
use std::time::Duration;

static QUEUE: PerProcess<Arc<CompileQueue>> =
    PerProcess::new(|| CompileQueue::new(settings::fixed().threads, Arc::new(Threads)));

static WARM_UP: PerProcess<Arc<WarmUp>> = PerProcess::new(|| WarmUp::new(settings::fixed().cpu.as_deref()));

/// For a build that is about to start, and so is likely to be followed by a launch.
pub fn warm_up_compiler() {
    if settings::fixed().tuning == Tuning::Background {
        WARM_UP.submit(&QUEUE);
    }
}

struct Threads;

impl CompileThreads for Threads {
    fn start(&self, task: Task) -> bool {
        spawn_detached("jocl-rs-jit", task)
    }

    fn has_idle_core(&self) -> bool {
        !POOL.has_jobs()
    }
}

/// The settings that may change, as they were at one moment.
pub struct LaunchSettings {
    safety: Safety,
    pub timeout: Option<Duration>,
    pub is_cancellable: bool,
    /// Present if the launch is sanitized.
    pub filter: Option<Box<Filter>>,
}

impl LaunchSettings {
    pub fn now() -> LaunchSettings {
        let (safety, timeout) = (settings::safety(), settings::timeout());
        let filter = (safety == Safety::Sanitize).then(|| Box::new(settings::filter()));
        LaunchSettings { safety, timeout, is_cancellable: Cancellation::is_expected(), filter }
    }

    /// For a launch that needs each access checked.
    pub fn at_least_guarded(self) -> LaunchSettings {
        if self.safety == Safety::Off { LaunchSettings { safety: Safety::Guard, ..self } } else { self }
    }

    pub fn options(&self) -> LaunchOptions<'static> {
        LaunchOptions {
            safety: self.safety,
            interruptible: self.timeout.is_some() || self.is_cancellable,
            cpu: settings::fixed().cpu.as_deref(),
            cache_dir: settings::fixed().cache_dir.as_deref(),
            ..LaunchOptions::default()
        }
    }

    pub fn background(&self) -> Option<Background<'static>> {
        // A timeout counts no compilation, so it must not count the time that quick code loses either.
        let background = || Background { queue: &QUEUE, may_start_on_quick_code: self.timeout.is_none() };
        (settings::fixed().tuning == Tuning::Background).then(background)
    }

    /// Starts on the first code of a kernel that is likely to be launched with these settings.
    pub fn prepare(&self, kernel: &jit::Kernel) {
        self.queue_for_guesses().inspect(|queue| kernel.prepare(&self.options(), queue));
    }

    /// The same for a launch that is likely to have this range too.
    pub fn predict_launch(&self, kernel: &jit::Kernel, range: &NdRange) {
        self.queue_for_guesses().inspect(|queue| kernel.predict_launch(range, &self.options(), queue));
    }

    fn queue_for_guesses(&self) -> Option<&'static Arc<CompileQueue>> {
        self.background().filter(|it| it.may_start_on_quick_code && self.filter.is_none()).map(|it| it.queue)
    }
}
