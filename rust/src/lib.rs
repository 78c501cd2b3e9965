//! A CPU OpenCL runtime behind JOCL's low-level binding.
//!
//! Each layer calls only the next: `jni`, `api`, `runtime`, `compiler`. All of them may call `sys`.

pub mod api;
pub mod compiler;
mod jni;
mod logger;
mod runtime;
pub mod settings;
mod sys;
