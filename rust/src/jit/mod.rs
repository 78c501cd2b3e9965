//! A kernel's variants of machine code: compiles each when a launch first needs it, caches it, and tunes it.
//!
//! This is also the way in for tests, so it exports all that they need: build a [`Program`], make a [`Kernel`] of one of
//! its kernels, and run a [`Launch`].

mod autotuner;
mod cache;
mod clock;
mod error;
mod kernel;
mod launch;
mod options;
mod sampling;
mod thresholds;
mod variant;

pub use crate::abi::{Argument, ImageLayout, MemoryView, NdRange, Safety};
pub use crate::compiler::{BuildError, Built, CpuError, EXTENSIONS, Header, Program, ProgramKind, check_cpu};
pub use crate::exec::{Outcome, ResourceError, Scratch, free_spare_scratch};
pub use error::{CodeError, LaunchError};
pub use kernel::Kernel;
pub use launch::Launch;
pub use options::{CompileObserver, LaunchOptions};

#[cfg(test)]
mod tests;
