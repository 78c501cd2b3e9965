//! What is particular to the operating system: memory, facts about the host, and the process's forks and exit.

pub mod build_id;
pub mod exit;
pub mod folders;
pub mod fork;
pub mod host;
pub mod memory;
pub mod opencl_library;
pub mod output;
pub mod peek;
pub mod sync;
