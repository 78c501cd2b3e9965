//! A thread's floating-point mode. An application may have set it to anything.

/// Runs `work` in the default mode, and then gives the thread its own back.
pub fn with_default<T>(work: impl FnOnce() -> T) -> T {
    with(register::DEFAULT, work)
}

#[cfg(test)]
pub fn with_flush_to_zero<T>(work: impl FnOnce() -> T) -> T {
    const FLUSH_TO_ZERO: u32 = if cfg!(target_arch = "aarch64") { 1 << 24 } else { 1 << 15 };
    with(register::DEFAULT | FLUSH_TO_ZERO, work)
}

fn with<T>(mode: u32, work: impl FnOnce() -> T) -> T {
    let own = register::get();
    register::set(mode);
    let result = work();
    register::set(own);
    result
}

/// MXCSR.
#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    /// Every exception masked, rounding to nearest, and subnormals kept.
    pub const DEFAULT: u32 = 0x1f80;

    pub fn get() -> u32 {
        let mut mode = 0;
        // SAFETY: the instruction only writes `mode`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &mut mode, options(nostack)) };
        mode
    }

    pub fn set(mode: u32) {
        // SAFETY: the instruction only reads `mode`, and every caller passes a value without reserved bits. Without
        // `readonly`, no access to memory moves across it.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &mode, options(nostack)) };
    }
}

/// FPCR, whose upper half is reserved.
#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    /// No traps, rounding to nearest, and subnormals and the payloads of NaNs kept.
    pub const DEFAULT: u32 = 0;

    pub fn get() -> u32 {
        let mode: u64;
        // SAFETY: the instruction only reads the register.
        unsafe { asm!("mrs {}, fpcr", out(reg) mode, options(nostack)) };
        mode as u32
    }

    pub fn set(mode: u32) {
        // SAFETY: every caller passes a value without reserved bits. Without `nomem`, no access to memory moves across
        // the instruction.
        unsafe { asm!("msr fpcr, {}", in(reg) u64::from(mode), options(nostack)) };
    }
}
