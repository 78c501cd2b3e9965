//! What a launch is given. The compiler specializes code on it, and `exec` binds code to it.

/// What an out-of-bounds access in a kernel does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Safety {
    #[default]
    Guard,
    Strict,
    /// As `Strict`, and data races and uninitialised values are found too.
    Sanitize,
    Off,
}

impl Safety {
    /// Whether a fault fails the launch.
    pub fn is_strict(self) -> bool {
        matches!(self, Safety::Strict | Safety::Sanitize)
    }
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
    pub fn items(&self) -> usize {
        self.global.iter().fold(1, |items, &size| items.saturating_mul(size))
    }
}

/// Device memory that a kernel may touch. A null buffer has address and size 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryView {
    pub address: usize,
    pub size: usize,
    /// Created with `CL_MEM_READ_ONLY`; only the [strict](Safety::is_strict) modes act on it.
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

impl Argument<'_> {
    /// Of a buffer or an image.
    pub fn view(&self) -> Option<MemoryView> {
        match *self {
            Argument::Buffer(view) | Argument::Image(view, _) => Some(view),
            _ => None,
        }
    }
}
