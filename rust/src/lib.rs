//! A CPU OpenCL runtime behind JOCL's low-level binding.
//!
//! Each layer calls only the next: `jni`, `api`, `runtime`, `compiler`.

pub mod api;
pub mod compiler;
mod jni;
mod runtime;
pub mod settings;
