//! The threads that Clang and LLVM run on.
//!
//! Both recurse as deeply as their input nests, and fold constants with the host's arithmetic. A caller's thread may
//! have a 256 KB stack and any floating-point mode.

#![forbid(unsafe_code)]

use crate::sys::thread::panic_message;
use crate::sys::{float_mode, fork};
use std::{io, thread};

/// Address space only: a page costs memory once it is touched.
pub(crate) const COMPILER_STACK_BYTES: usize = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ThreadError {
    #[error("can't start a compiler thread: {0}")]
    NotStarted(#[from] io::Error),
    #[error("internal compiler error: {0}")]
    Panicked(String),
}

/// Runs `work` on a thread with a large stack and the default floating-point mode, and waits for it.
pub fn on_compiler_thread<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, ThreadError> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("jocl-rs compiler".into()).stack_size(COMPILER_STACK_BYTES);
        let spawned = builder.spawn_scoped(scope, || {
            // A child would inherit LLVM's locks, and its globals half made.
            let _hold = fork::hold_off();
            float_mode::with_default(work)
        });
        spawned?.join().map_err(|panic| ThreadError::Panicked(panic_message(&*panic).into()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::hint::black_box;

    #[test]
    fn a_panic_becomes_an_error() {
        let error = on_compiler_thread(|| panic!("{} went wrong", black_box("something"))).unwrap_err();
        assert_eq!(error.to_string(), "internal compiler error: something went wrong");
    }

    #[test]
    fn the_callers_floating_point_mode_is_not_inherited() {
        let halve = || (black_box(f32::MIN_POSITIVE) / black_box(2.0)).to_bits();
        let bits = float_mode::with_flush_to_zero(|| (halve(), on_compiler_thread(halve).unwrap()));
        assert_eq!(bits, (0, 0x0040_0000));
    }
}
