//! What a launch is asked for, besides its range and arguments.

#![forbid(unsafe_code)]

use crate::abi::Safety;

#[derive(Clone, Copy, Debug, Default)]
pub struct LaunchOptions<'a> {
    pub safety: Safety,
    /// Makes loops poll for [`super::Launch::interrupt`].
    pub interruptible: bool,
    /// An LLVM CPU name; `None` is the host.
    pub cpu: Option<&'a str>,
    /// Forces the number of SIMD lanes, a power of two up to 64.
    pub lanes: Option<u32>,
    /// Compiles at once as for a kernel that has run for long with these arguments.
    pub hot: bool,
    /// Where machine code is kept between processes.
    pub cache_dir: Option<&'a std::path::Path>,
    /// Surrounds each area of scratch memory with canaries, and fails a launch that changes one. A debug build always
    /// does.
    pub canaries: bool,
    pub on_compile: Option<&'a dyn CompileObserver>,
}

/// Hears when a launch stops to compile machine code, or to load it from the cache.
pub trait CompileObserver: std::fmt::Debug {
    fn began(&self, is_tuning: bool);
    fn ended(&self, succeeded: bool);
}
