//! What is particular to the operating system: memory, facts about the host, and the process's forks and exit.

pub mod clock;
pub mod float_mode;
pub mod fork;
pub mod host;
pub mod memory;
pub mod output;
pub mod perf_map;
pub mod sync;

use std::any::Any;

/// The message of a caught panic.
pub fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let literal = payload.downcast_ref::<&str>().copied();
    literal.or_else(|| payload.downcast_ref::<String>().map(String::as_str)).unwrap_or("a panic")
}
