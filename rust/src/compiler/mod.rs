//! OpenCL C to machine code. Nothing here keeps state.
//!
//! A build runs the front end and yields a [`Program`] of [`Kernel`]s. [`compile`] turns one kernel into an
//! [`Artifact`], specialized on a [`Spec`] and a [`Choice`].

mod binary;
mod builtins;
mod cpu;
mod error;
mod explain;
mod front;
mod kernel;
mod legalize;
mod llvm;
mod pipeline;
mod program;
mod source;
mod spec;
mod thread;
mod usage;
mod vectorize;

use crate::abi::{ImageAccess, ImageShape, KernelSignature, Parameter, ParameterKind};
pub use binary::{BinaryError, ProgramKind};
pub use cpu::{Cpu, check_cpu};
pub use error::{CompileError, CpuError};
pub use explain::explain;
pub use kernel::Kernel;
pub(crate) use llvm::LoadedObject;
pub use pipeline::{Artifact, compile};
pub use program::*;
pub use source::{EXTENSIONS, Header};
pub use spec::*;
pub use thread::{ThreadError, on_compiler_thread};
pub use usage::Usage;

// LLVM's archives call into these. Debian's own are not position-independent.
use {libz_sys as _, zstd_sys as _};
