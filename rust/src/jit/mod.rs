//! A kernel's variants of machine code: quick code first, then optimised code and the autotuner's candidates, which
//! compile in the background. All are cached.
//!
//! This is also the way in for tests, so it exports all that they need: build a [`Program`], make a [`Kernel`] of one
//! of its kernels, and run a [`Launch`] or a [`TieredLaunch`].

mod autotuner;
mod cache;
mod clock;
mod compilation;
mod dry_run;
mod error;
mod kernel;
mod ladder;
mod launch;
mod options;
mod pace;
mod queue;
mod sampling;
mod sanitized;
mod snapshot;
mod stall_gate;
mod thresholds;
mod tiered;
mod variant;
mod warm_up;

pub use crate::abi::{Argument, ImageLayout, MemoryView, NdRange, Safety};
pub use crate::compiler::{BuildError, Built, CpuError, Header, Program, ProgramKind, Tier, check_cpu};
pub use crate::compiler::{EXTENSIONS, FEATURES, LATER_EXTENSIONS, OPENCL_3_OPTIONS};
pub use crate::exec::{Acceptance, ByteSet, Filter, Footprint, Watch, WatchedBuffer};
pub use crate::exec::{Outcome, ProgramVariables, ResourceError, Scratch, Status, free_spare_scratch, supervise};
pub use error::{CodeError, LaunchError};
pub use kernel::Kernel;
pub use launch::{Launch, Slice};
pub use options::{CompileObserver, LaunchOptions, WholeRange};
pub use queue::{CompileQueue, CompileThreads, ManualThreads, Task};
pub use thresholds::MAX_PREDICTED_KERNELS;
pub use tiered::{Background, TieredLaunch};
pub use warm_up::WarmUp;

#[cfg(test)]
mod tests;
