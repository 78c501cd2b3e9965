//! What a launch is asked for, besides its range and arguments.

#![forbid(unsafe_code)]

use crate::abi::{MemoryView, NdRange, Safety};
use crate::compiler::Tier;
use crate::exec::{Status, Watch};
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
    /// The allocations of shared virtual memory that the kernel may reach besides its arguments, by address.
    pub shared_memory: Option<&'a Arc<[MemoryView]>>,
    /// Present if the launch is one of [several parts](super::Kernel::parts_of) of a range.
    pub whole: Option<&'a WholeRange>,
}

/// What the launches of a range's parts share.
pub struct WholeRange {
    pub range: NdRange,
    pub status: Arc<Status>,
}

impl std::fmt::Debug for WholeRange {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.range.fmt(out)
    }
}

/// Hears when a launch waits for machine code, and when code that it has asked for is made in the background. Each
/// pair of calls comes from one thread.
pub trait CompileObserver: std::fmt::Debug + Send + Sync {
    fn began(&self, is_in_background: bool);
    fn ended(&self, succeeded: bool);
}
