//! What a launch fixes for the compiler. Launches with equal variants share machine code.

use super::layout::{Geometry, MOST_LANES, TellingField};
use super::usage::Usage;
use super::{Argument, LaunchOptions, MemoryView, NdRange, Safety};
use smallvec::SmallVec;

/// The largest id of a narrow launch. Lanes past the last work-item still fit an `int`.
pub const NARROW_LIMIT: u64 = i32::MAX as u64 - MOST_LANES;
/// Rows shorter than this waste too many lanes.
const SHORTEST_ROW: usize = 8;
const FEW_ITEMS: usize = 512;
const MODEST_ITEMS: usize = 2048;
const LARGEST_CHOSEN_GROUP: usize = 256;
const LONGEST_PINNED_LOOP: u64 = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The compiler may turn it along any of `long_dimensions`.
    pub geometry: Geometry,
    pub long_dimensions: [bool; 3],
    /// `None` if the code reads it from the launch, or never needs it.
    pub local_size: Option<[usize; 3]>,
    /// Ids and sizes are at most [`NARROW_LIMIT`].
    pub narrow: bool,
    pub crowd: Crowd,
    pub shortcut: Copying,
    /// No two buffers or images overlap.
    pub distinct_buffers: bool,
    /// One for each argument.
    pub fixed: SmallVec<[Fixed; 16]>,
    /// Fields that are compiled in as constants. Such code serves only the launches that have them.
    pub pins: Vec<Pin>,
    pub safety: Safety,
    pub interruptible: bool,
    pub cpu: Option<String>,
    pub lanes: Option<u32>,
}

/// How many work-items there are to fill lanes with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Crowd {
    One,
    /// Too few for more than one machine vector at a time.
    Few,
    /// Too few to repay the time that more than two take to compile, unless the kernel runs for long.
    Modest,
    Many,
}

/// Whether to spend compile time on a second copy of the kernel, for the usual vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Copying {
    Never,
    WhereItPays,
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fixed {
    Nothing,
    Sampler(u32),
    /// Channel order and type.
    ImageFormat([u32; 2]),
}

/// The bits of a scalar among a launch's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pin {
    pub offset: u64,
    pub bytes: u64,
    /// Extended with zeros.
    pub value: u64,
}

impl Pin {
    /// The telling fields whose values are worth compiling in.
    pub fn all(telling: &[TellingField], fields: &[u8]) -> Vec<Pin> {
        let pin = |field: &TellingField| {
            let pin = Pin::read(field.offset, field.bytes, fields);
            (!field.only_if_small || pin.value <= LONGEST_PINNED_LOOP).then_some(pin)
        };
        telling.iter().filter_map(pin).collect()
    }

    fn read(offset: u64, bytes: u64, fields: &[u8]) -> Pin {
        let mut word = [0; 8];
        word[..bytes as usize].copy_from_slice(&fields[offset as usize..][..bytes as usize]);
        Pin { offset, bytes, value: u64::from_le_bytes(word) }
    }

    pub fn holds(&self, fields: &[u8]) -> bool {
        *self == Pin::read(self.offset, self.bytes, fields)
    }
}

impl Variant {
    pub fn new(
        usage: Usage,
        range: &NdRange,
        local: [usize; 3],
        arguments: &[Argument],
        options: &LaunchOptions,
    ) -> Variant {
        let geometry = match usage {
            Usage::Cooperates if local[0] < SHORTEST_ROW && local[1] * local[2] > 1 => Geometry::PackedGroups,
            Usage::Cooperates => Geometry::Groups { lane_dimension: 0 },
            Usage::KnowsGroups if local[0].is_multiple_of(SHORTEST_ROW) => Geometry::Groups { lane_dimension: 0 },
            _ => {
                let longest = || (0..3).rev().max_by_key(|&d| range.global[d]).unwrap_or(0);
                Geometry::Flat {
                    lane_dimension: (0..3).find(|&d| range.global[d] >= SHORTEST_ROW).unwrap_or_else(longest),
                }
            }
        };
        let fixed = |argument: &Argument| match *argument {
            Argument::Sampler(bits) => Fixed::Sampler(bits),
            Argument::Image(_, layout) => Fixed::ImageFormat([layout.channel_order, layout.channel_type]),
            _ => Fixed::Nothing,
        };
        let items = range.items();
        Variant {
            geometry,
            long_dimensions: match geometry {
                Geometry::Flat { .. } => range.global.map(|size| size >= MOST_LANES as usize),
                Geometry::Groups { .. } => local.map(|size| size.is_multiple_of(SHORTEST_ROW)),
                Geometry::PackedGroups => [false; 3],
            },
            local_size: (usage != Usage::IgnoresGroups).then_some(local),
            narrow: (0..3).all(|d| range.offset[d].saturating_add(range.global[d]) as u64 <= NARROW_LIMIT),
            crowd: match geometry {
                _ if items == 1 => Crowd::One,
                Geometry::Flat { lane_dimension }
                    if range.global[lane_dimension] < MOST_LANES as usize || items < FEW_ITEMS =>
                {
                    Crowd::Few
                }
                Geometry::Flat { .. } if items <= MODEST_ITEMS => Crowd::Modest,
                _ => Crowd::Many,
            },
            shortcut: if options.hot { Copying::Always } else { Copying::Never },
            distinct_buffers: are_distinct(arguments),
            fixed: arguments.iter().map(fixed).collect(),
            pins: Vec::new(),
            safety: options.safety,
            interruptible: options.interruptible || options.safety == Safety::Strict,
            cpu: options.cpu.map(str::to_owned),
            lanes: options.lanes,
        }
    }

    /// The variant that serves any local size, image format and sampler.
    pub fn generalized(self) -> Variant {
        Variant { local_size: None, fixed: smallvec::smallvec![Fixed::Nothing; self.fixed.len()], ..self }
    }

    pub fn id_bits(&self) -> u32 {
        if self.narrow { 32 } else { 64 }
    }
}

fn are_distinct(arguments: &[Argument]) -> bool {
    let view = |argument: &Argument| match *argument {
        Argument::Buffer(view) | Argument::Image(view, _) => Some(view),
        _ => None,
    };
    let overlap = |a: MemoryView, b: MemoryView| a.address < b.address + b.size && b.address < a.address + a.size;
    let clashes =
        |(index, one)| view(one).is_some_and(|a| arguments[..index].iter().filter_map(view).any(|b| overlap(a, b)));
    !arguments.iter().enumerate().any(clashes)
}

/// The launch's local size. Where the choice is ours, a group is one row that fills vectors if it can.
pub fn local_size(usage: Usage, range: &NdRange) -> [usize; 3] {
    range.local.unwrap_or_else(|| {
        let most = if usage == Usage::IgnoresGroups { 1 } else { LARGEST_CHOSEN_GROUP };
        let divisors = (1..=most).filter(|size| range.global[0].is_multiple_of(*size));
        [divisors.max_by_key(|size| (size % SHORTEST_ROW == 0, *size)).unwrap_or(1), 1, 1]
    })
}
