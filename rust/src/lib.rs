//! A CPU OpenCL runtime behind JOCL's low-level binding.
//!
//! Each folder uses only those after it: `jni`, `api`, `runtime`, `jit`, `exec`, `compiler`, `abi`, `sys`.

pub mod abi;
pub mod api;
pub mod compiler;
mod exec;
pub mod jit;
mod jni;
mod logger;
mod runtime;
pub mod settings;
mod sys;
