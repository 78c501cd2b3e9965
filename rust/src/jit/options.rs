//! What a launch is asked for, besides its range and arguments.

#![forbid(unsafe_code)]

use crate::abi::Safety;
use crate::compiler::Tier;
use crate::exec::Watch;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default)]
pub struct LaunchOptions<'a> {
    pub safety: Safety,
    /// Makes loops poll for [`super::Status::interrupt`].
    pub interruptible: bool,
    /// An LLVM CPU name; `None` is the host.
    pub cpu: Option<&'a str>,
    /// Forces the number of SIMD lanes, a power of two up to 64.
    pub lanes: Option<u32>,
    /// Compiles at once as for a kernel that has run for long with these arguments.
    pub hot: bool,
    /// Of a launch that is not tuned.
    pub tier: Tier,
    /// Where machine code is kept between processes.
    pub cache_dir: Option<&'a std::path::Path>,
    /// Surrounds each area of scratch memory with canaries, and fails a launch that changes one. A debug build always
    /// does.
    pub canaries: bool,
    /// For [`Safety::Sanitize`].
    pub watch: Option<&'a Arc<Watch>>,
    pub on_compile: Option<&'a Arc<dyn CompileObserver>>,
}

/// Hears when a launch waits for machine code, and when code that it has asked for is made in the background. Each
/// pair of calls comes from one thread.
pub trait CompileObserver: std::fmt::Debug + Send + Sync {
    fn began(&self, is_in_background: bool);
    fn ended(&self, succeeded: bool);
}
