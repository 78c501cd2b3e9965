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

/// The index space. Unused dimensions have size 1 and offset 0; `local` divides `global`, unless the range is yet
/// to be cut into its [uniform parts](NdRange::uniform_parts).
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

    pub fn has_partial_groups(&self) -> bool {
        self.local.is_some_and(|local| (0..3).any(|it| !self.global[it].is_multiple_of(local[it])))
    }

    /// Up to eight boxes, in each of which all groups have one size. The one with full groups comes first.
    pub fn uniform_parts(&self) -> Vec<NdRange> {
        let cut = |parts: Vec<NdRange>, dimension: usize| {
            let Some(full) = self.local.map(|local| local[dimension]) else { return parts };
            let rest = self.global[dimension] % full;
            let covered = self.global[dimension] - rest;
            let pieces = [(0, covered, full), (covered, rest, rest)].into_iter().filter(|&(_, length, _)| length > 0);
            let narrowed = |((start, length, side), mut part): ((usize, usize, usize), NdRange)| {
                part.offset[dimension] += start;
                part.global[dimension] = length;
                part.local.iter_mut().for_each(|local| local[dimension] = side);
                part
            };
            itertools::iproduct!(pieces, parts).map(narrowed).collect()
        };
        (0..3).fold(vec![*self], cut)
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
