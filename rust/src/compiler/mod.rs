//! OpenCL C to machine code. Nothing here keeps state.
//!
//! A build runs the front end and yields a [`Program`] of [`Kernel`]s. [`compile`] turns one kernel into an
//! [`Artifact`], specialized on a [`Spec`] and a [`Choice`]. `docs/compiler.md` follows a kernel through its stages.

mod analysis;
mod binary;
mod builtins;
mod codegen;
mod error;
mod explain;
mod front;
mod ir;
mod kernel;
mod legalize;
mod llvm;
mod pipeline;
mod plan;
mod program;
mod quick_tier;
mod source;
mod spec;
mod stage;
mod target;
mod thread;
mod transform;
mod tuning;
mod usage;
mod warm_up;

use crate::abi::{ImageAccess, ImageShape, KernelSignature, Parameter, ParameterKind};
pub use binary::{BinaryError, ProgramKind};
pub use error::CompileError;
pub use explain::explain;
pub use kernel::Kernel;
pub(crate) use llvm::LoadedObject;
pub use pipeline::{Artifact, Loops, compile, inspect};
pub use program::*;
pub use source::*;
pub use spec::*;
pub use stage::Stage;
pub use target::{CpuError, TYPICAL_CPUS, Target, check_cpu};
pub use thread::{ThreadError, on_compiler_thread};
pub use usage::Usage;
pub use warm_up::warm_up;

// LLVM's archives call into zlib, as into zstd. Debian's own archives of both are not position-independent.
use libz_sys as _;
