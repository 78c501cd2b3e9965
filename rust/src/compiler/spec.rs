//! The two inputs that a kernel's code is specialized on: what a launch fixes, and what the autotuner picks.
//!
//! Code is correct for every launch that has its [`Spec`] and the values of its [`Choice::constants`]. The rest of a
//! [`Choice`] changes only its speed.

#![forbid(unsafe_code)]

use super::kernel::Kernel;
use super::tuning::{LaunchTuning, Tuning};
use super::usage::Usage;
use crate::abi::{Argument, Geometry, MAX_LANES, MemoryView, NdRange, Safety};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// The largest id of a narrow launch. Lanes past the last work-item still fit an `int`.
pub const NARROW_LIMIT: u64 = i32::MAX as u64 - MAX_LANES;
/// The same for every target, since a launch's spec is made before its target is looked up.
const TUNING: LaunchTuning = Tuning::DEFAULT.launch;

/// What a launch fixes for the compiler. Launches with equal specs share machine code.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spec {
    /// The compiler may lay the lanes along any of `long_dimensions` instead.
    pub geometry: Geometry,
    pub long_dimensions: [bool; 3],
    /// `None` if the code reads it from the argument block, or never needs it.
    pub local_size: Option<[usize; 3]>,
    /// Ids and sizes are at most [`NARROW_LIMIT`].
    pub narrow: bool,
    pub size_class: SizeClass,
    /// No two buffers or images overlap.
    pub distinct_buffers: bool,
    /// One for each argument.
    pub fixed: SmallVec<[Fixed; 16]>,
    pub safety: Safety,
    /// Loops poll the launch's stop flag.
    pub interruptible: bool,
    /// The default, unless `safety` is `Sanitize`.
    pub sanitizing: Sanitizing,
}

/// What the sanitizer knows of a launch. The less it must watch, the faster the code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sanitizing {
    /// The arguments that have bytes which nothing has set.
    pub partly_set: Vec<usize>,
    /// Each access to a buffer is announced, since another command may run at the same time.
    pub records_footprints: bool,
    /// The range has several rows, so an id along dimension 0 does not tell work-items apart.
    pub has_rows: bool,
    /// The numbers of the [ownerships](crate::abi::Ownership) that the code must not assume.
    pub refuted: Vec<usize>,
}

/// How many work-items there are to fill lanes with. Only code that waits for other work-items relies on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SizeClass {
    /// In the launch or, where a vector stays within a group, in each group.
    One,
    /// Too few for more than one machine vector at a time.
    Few,
    /// Too few to repay the time that more than two take to compile, unless the kernel runs for long.
    Modest,
    Many,
    /// So many rows of work-items that loop that one launch repays the time that unroll-and-jam takes to compile.
    Vast,
}

/// What is known of an argument at compile time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fixed {
    Nothing,
    Sampler(u32),
    /// Channel order and type.
    ImageFormat([u32; 2]),
}

/// What the autotuner picks. The default is the optimised code that tuning starts from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Choice {
    pub tier: Tier,
    /// Holds the code to the geometry that the first code of its spec got, so that the two can share a launch.
    pub geometry: Option<Geometry>,
    /// Likewise for the rows of a unit.
    pub unit_rows: Option<u64>,
    /// `None` leaves the number to the compiler.
    pub lanes: Option<u32>,
    pub speculation: Speculation,
    pub constants: Vec<SpecializationConstant>,
}

/// Whether the time to compile matters more than the speed of the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tier {
    Quick,
    #[default]
    Optimised,
}

/// Whether to spend compile time on a second, fast version of the kernel, which assumes the usual case (such as that
/// all lanes take one branch), and falls back to the general version where that fails.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Speculation {
    #[default]
    Never,
    WhereItPays,
    Always,
}

/// A scalar of the argument block that is compiled in. Such code serves only the launches that have its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SpecializationConstant {
    pub offset: u64,
    pub bytes: u64,
    /// Its bits, extended with zeros.
    pub value: u64,
}

/// A change of [`Choice`] that the compiler suggests to the autotuner, since only a measurement can tell if it pays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Candidate {
    Speculation,
    Lanes(u32),
    /// One lane, where nothing in the kernel suggests that it could win.
    LastResort,
}

/// A scalar of the argument block, such as a divisor, for whose value it may pay to compile the kernel again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpecializationCandidate {
    pub offset: u64,
    pub bytes: u64,
    /// The scalar is only a loop's trip count. Knowing that helps only if the loop is short enough to unroll.
    pub only_if_small: bool,
}

impl Candidate {
    pub fn lanes(self) -> Option<u32> {
        match self {
            Candidate::Speculation => None,
            Candidate::Lanes(lanes) => Some(lanes),
            Candidate::LastResort => Some(1),
        }
    }
}

impl Spec {
    /// `local` is what [`local_size`] gives.
    pub fn new(
        kernel: &Kernel,
        range: &NdRange,
        local: [usize; 3],
        arguments: &[Argument],
        safety: Safety,
        interruptible: bool,
    ) -> Spec {
        let usage = kernel.usage;
        let geometry = match usage {
            Usage::Cooperates if local[0] < TUNING.min_row_items && local[1] * local[2] > 1 => Geometry::PackedGroups,
            Usage::Cooperates => Geometry::Groups { lane_dimension: 0 },
            Usage::KnowsGroups if local[0].is_multiple_of(TUNING.min_row_items) => {
                Geometry::Groups { lane_dimension: 0 }
            }
            _ => {
                let longest = || (0..3).rev().max_by_key(|&d| range.global[d]).unwrap_or(0);
                Geometry::Flat {
                    lane_dimension: (0..3).find(|&d| range.global[d] >= TUNING.min_row_items).unwrap_or_else(longest),
                }
            }
        };
        let fixed = |argument: &Argument| match *argument {
            Argument::Sampler(bits) => Fixed::Sampler(bits),
            Argument::Image(_, layout) => Fixed::ImageFormat([layout.channel_order, layout.channel_type]),
            _ => Fixed::Nothing,
        };
        let items = range.items();
        Spec {
            geometry,
            long_dimensions: match geometry {
                Geometry::Flat { .. } => range.global.map(|size| size >= MAX_LANES as usize),
                Geometry::Groups { .. } => local.map(|size| size.is_multiple_of(TUNING.min_row_items)),
                Geometry::PackedGroups => [false; 3],
            },
            local_size: (usage != Usage::IgnoresGroups).then_some(local),
            narrow: is_narrow(range),
            size_class: match geometry {
                _ if items == 1 => SizeClass::One,
                Geometry::Groups { .. } if local == [1; 3] => SizeClass::One,
                Geometry::Flat { lane_dimension }
                    if range.global[lane_dimension] < MAX_LANES as usize || items < TUNING.min_modest_items =>
                {
                    SizeClass::Few
                }
                Geometry::Flat { .. } if items <= TUNING.max_modest_items => SizeClass::Modest,
                Geometry::Flat { lane_dimension }
                    if kernel.may_loop && items >= TUNING.min_vast_items && items > range.global[lane_dimension] =>
                {
                    SizeClass::Vast
                }
                _ => SizeClass::Many,
            },
            distinct_buffers: are_distinct(arguments),
            fixed: arguments.iter().map(fixed).collect(),
            safety,
            interruptible: interruptible || safety.is_strict(),
            sanitizing: Sanitizing {
                has_rows: safety == Safety::Sanitize && items > range.global[0],
                ..Sanitizing::default()
            },
        }
    }

    /// The spec that serves all narrow launches of a kernel, whatever their range and arguments.
    pub fn for_any_launch(kernel: &Kernel, safety: Safety, interruptible: bool) -> Spec {
        let (usage, parameters) = (kernel.usage, kernel.signature.parameters.len());
        Spec {
            geometry: match usage {
                Usage::IgnoresGroups => Geometry::Flat { lane_dimension: 0 },
                Usage::KnowsGroups | Usage::Cooperates => Geometry::Groups { lane_dimension: 0 },
            },
            long_dimensions: [false; 3],
            local_size: kernel.signature.required_group_size.filter(|_| usage != Usage::IgnoresGroups),
            narrow: true,
            size_class: SizeClass::Many,
            distinct_buffers: false,
            fixed: smallvec::smallvec![Fixed::Nothing; parameters],
            safety,
            interruptible: interruptible || safety.is_strict(),
            sanitizing: Sanitizing::default(),
        }
    }

    /// The spec that serves any local size, image format and sampler.
    pub fn generalized(self) -> Spec {
        Spec { local_size: None, fixed: smallvec::smallvec![Fixed::Nothing; self.fixed.len()], ..self }
    }

    /// Whether the launches of the two differ only in their number of work-items.
    pub fn differs_only_in_size(&self, other: &Spec) -> bool {
        *self == Spec { size_class: self.size_class, long_dimensions: self.long_dimensions, ..other.clone() }
    }

    /// With a [`Choice::geometry`], the spec that leaves the compiler no other geometry.
    pub fn held_to(&self, geometry: Option<Geometry>) -> Spec {
        geometry.map_or_else(|| self.clone(), |geometry| Spec { geometry, long_dimensions: [false; 3], ..self.clone() })
    }

    pub fn id_bits(&self) -> u32 {
        if self.narrow { 32 } else { 64 }
    }
}

pub fn is_narrow(range: &NdRange) -> bool {
    (0..3).all(|d| range.offset[d].saturating_add(range.global[d]) as u64 <= NARROW_LIMIT)
}

fn are_distinct(arguments: &[Argument]) -> bool {
    let view = Argument::view;
    let overlap = |a: MemoryView, b: MemoryView| a.address < b.address + b.size && b.address < a.address + a.size;
    let clashes =
        |(index, one)| view(one).is_some_and(|a| arguments[..index].iter().filter_map(view).any(|b| overlap(a, b)));
    !arguments.iter().enumerate().any(clashes)
}

/// The launch's local size. Where the choice is ours, a group is one row that fills vectors if it can.
pub fn local_size(usage: Usage, range: &NdRange) -> [usize; 3] {
    range.local.unwrap_or_else(|| {
        let max = if usage == Usage::IgnoresGroups { 1 } else { TUNING.max_chosen_group_items };
        let divisors = (1..=max).filter(|size| range.global[0].is_multiple_of(*size));
        [divisors.max_by_key(|size| (size % TUNING.min_row_items == 0, *size)).unwrap_or(1), 1, 1]
    })
}
