//! A CPU OpenCL runtime behind JOCL's low-level binding.
//!
//! Each layer calls only the next: `jni`, `api`, `runtime`, `compiler`.

pub mod compiler;
