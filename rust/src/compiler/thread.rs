//! The threads that Clang and LLVM run on.
//!
//! Both recurse as deeply as their input nests, and fold constants with the host's arithmetic. A caller's thread may
//! have a 256 KB stack and any floating-point mode.

use crate::sys::fork;
use std::thread;

/// Address space only: a page costs memory once it is touched.
pub(crate) const COMPILER_STACK_BYTES: usize = 256 << 20;

/// Runs `work` on a thread with a large stack and the default floating-point mode, and waits for it.
///
/// The error describes a panic in `work`, or says why no thread could be started.
pub(crate) fn on_compiler_thread<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, String> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("jocl-rs compiler".into()).stack_size(COMPILER_STACK_BYTES);
        let spawned = builder.spawn_scoped(scope, || {
            // A child would inherit LLVM's locks, and its globals half made.
            let _hold = fork::hold_off();
            set_floating_point_mode(DEFAULT_MODE);
            work()
        });
        spawned.map_err(|error| format!("can't start a compiler thread: {error}"))?.join().map_err(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            format!("internal compiler error: {}", message.unwrap_or("a panic without a message"))
        })
    })
}

/// MXCSR with every exception masked, rounding to nearest, and subnormals kept.
const DEFAULT_MODE: u32 = 0x1f80;

/// Runs `work` in the default floating-point mode, and then gives the thread its own back.
pub(crate) fn with_default_floating_point_mode(work: impl FnOnce()) {
    let mut own = 0;
    // SAFETY: the instruction only writes `own`.
    unsafe { std::arch::asm!("stmxcsr [{}]", in(reg) &mut own, options(nostack)) };
    set_floating_point_mode(DEFAULT_MODE);
    work();
    set_floating_point_mode(own);
}

fn set_floating_point_mode(mode: u32) {
    // SAFETY: the instruction only reads `mode`, and every caller passes a value without reserved bits.
    unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &mode, options(nostack, readonly)) };
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::hint::black_box;

    #[test]
    fn a_panic_becomes_an_error() {
        let error = on_compiler_thread(|| panic!("{} went wrong", black_box("something"))).unwrap_err();
        assert_eq!(error, "internal compiler error: something went wrong");
    }

    #[test]
    fn the_callers_floating_point_mode_is_not_inherited() {
        const FLUSH_TO_ZERO: u32 = 0x8000;
        set_floating_point_mode(DEFAULT_MODE | FLUSH_TO_ZERO);
        let bits = on_compiler_thread(|| (black_box(f32::MIN_POSITIVE) / black_box(2.0)).to_bits());
        set_floating_point_mode(DEFAULT_MODE);
        assert_eq!(bits, Ok(0x0040_0000));
    }
}
