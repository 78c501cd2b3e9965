//! A CPU OpenCL runtime behind JOCL's low-level binding.
//!
//! Each of `jni`, `api`, `runtime` and `jit` uses only the next. `jit` uses `exec` and `compiler`, and `exec` uses
//! `compiler`. All may use `abi` and `sys`. `tests/layers` holds them to that, and allows no circle of imports.

pub mod abi;
pub mod api;
pub mod compiler;
mod exec;
pub mod jit;
mod jni;
mod runtime;
mod sys;

pub use api::settings;
