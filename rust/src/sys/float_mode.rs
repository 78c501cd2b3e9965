//! A thread's floating-point mode, which on x86-64 is the register MXCSR. An application may have set it to anything.

use std::arch::asm;

/// Every exception masked, rounding to nearest, and subnormals kept.
const DEFAULT: u32 = 0x1f80;

/// Runs `work` in the default mode, and then gives the thread its own back.
pub fn with_default<T>(work: impl FnOnce() -> T) -> T {
    with(DEFAULT, work)
}

#[cfg(test)]
pub fn with_flush_to_zero<T>(work: impl FnOnce() -> T) -> T {
    with(DEFAULT | 0x8000, work)
}

fn with<T>(mode: u32, work: impl FnOnce() -> T) -> T {
    let mut own = 0;
    // SAFETY: the instruction only writes `own`.
    unsafe { asm!("stmxcsr [{}]", in(reg) &mut own, options(nostack)) };
    set(mode);
    let result = work();
    set(own);
    result
}

fn set(mode: u32) {
    // SAFETY: the instruction only reads `mode`, and every caller passes a value without reserved bits. Without
    // `readonly`, no access to memory moves across it.
    unsafe { asm!("ldmxcsr [{}]", in(reg) &mode, options(nostack)) };
}
