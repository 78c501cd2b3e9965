//! What is particular to the operating system or the host's CPU: memory, clocks, threads and their modes, facts about
//! the host, and the process's forks and exit.

pub mod build_id;
pub mod clock;
pub mod exit;
pub mod float_mode;
pub mod folders;
pub mod fork;
pub mod host;
pub mod memory;
pub mod opencl_library;
pub mod output;
pub mod path;
pub mod peek;
pub mod perf_map;
pub mod reservation;
pub mod sync;
pub mod thread;
