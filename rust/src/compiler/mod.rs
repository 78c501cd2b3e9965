//! OpenCL C to machine code.
//!
//! A build runs the front end and yields a [`Program`]. A kernel's machine code is made when a
//! [`Launch`] first needs it.

mod binary;
mod builtins;
mod cache;
mod cpu;
mod exec;
mod explain;
mod front;
mod kernel;
mod launch;
mod layout;
mod llvm;
mod middle;
mod pipeline;
mod printf;
mod program;
mod signature;
mod thread;
mod usage;
mod variant;
mod vectorize;

pub use cpu::check_cpu;
pub use exec::{Launch, Scratch, free_spare_scratch};
pub use kernel::Kernel;
pub use launch::*;
pub use program::*;
pub use signature::*;

// LLVM's archives call into these. Debian's own are not position-independent.
use {libz_sys as _, zstd_sys as _};
