//! What a launch takes and gives.

/// What a stray access in a kernel does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Safety {
    #[default]
    Guard,
    Strict,
    Off,
}

/// The index space. Unused dimensions have size 1 and offset 0; `local` divides `global`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NdRange {
    pub dimensions: u32,
    pub offset: [usize; 3],
    pub global: [usize; 3],
    /// `None` leaves the choice to the compiler.
    pub local: Option<[usize; 3]>,
}

impl NdRange {
    pub(super) fn items(&self) -> usize {
        self.global.iter().fold(1, |items, &size| items.saturating_mul(size))
    }
}

/// Device memory that a kernel may touch. A null buffer has address and size 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryView {
    pub address: usize,
    pub size: usize,
    /// Created with `CL_MEM_READ_ONLY`; only [`Safety::Strict`] acts on it.
    pub read_only: bool,
}

/// Extents that an image lacks are 1. The layers of both kinds of array lie `slice_pitch` apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageLayout {
    /// `CL_RGBA` and its kin.
    pub channel_order: u32,
    /// `CL_UNORM_INT8` and its kin.
    pub channel_type: u32,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub array_size: usize,
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument<'a> {
    Value(&'a [u8]),
    Buffer(MemoryView),
    Local {
        size: usize,
    },
    Image(MemoryView, ImageLayout),
    /// The `CLK_*` bits of `opencl-c-base.h`, as a sampler's initialiser would give them.
    Sampler(u32),
}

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LaunchError {
    /// Memory for the kernel's code or variables can't be had.
    OutOfResources(String),
    /// A fault of the compiler.
    Internal(String),
}

impl std::fmt::Display for LaunchError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            LaunchError::OutOfResources(cause) => write!(formatter, "out of resources: {cause}"),
            LaunchError::Internal(cause) => write!(formatter, "internal compiler error: {cause}"),
        }
    }
}

/// What a finished launch has to say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The first fault, such as `blur, line 14: write to out[9], which has 9 elements, by work-item (9, 0, 0)`.
    pub report: Option<String>,
    /// The command must fail with `CL_OUT_OF_RESOURCES`. An interrupted launch fails without a report.
    pub failed: bool,
    /// The output of `printf`.
    pub printed: Vec<u8>,
}
