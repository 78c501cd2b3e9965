//! How many lanes run at once and why, and what stands for each value across them.

use super::packs::Packs;
use crate::compiler::analysis::shape::Shapes;
use crate::compiler::ir::Value;
use rustc_hash::FxHashMap;
use std::fmt;

/// The lanes are work-items or, in a [`VectorLoop`](super::VectorLoop), iterations.
#[derive(Clone, Debug)]
pub struct LanePlan {
    /// A power of two.
    pub count: u64,
    /// The width of a mask's element.
    pub mask_bits: u32,
    /// A value whose shape is exact is kept as one scalar, and any other as a vector.
    pub shapes: Shapes,
    /// The divisions of vectors that are not left to LLVM.
    pub divisions: FxHashMap<Value, Division>,
    pub packs: Packs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Division {
    /// Multiplies 64-bit lanes by the constant's magic number.
    ByConstant(i64),
    /// Divides lanes of up to 32 bits as `double`s.
    ThroughDouble,
    /// Does the same for 64-bit lanes that a test finds small enough, and else divides each by itself.
    ThroughDoubleIfSmall,
    EachLane,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneReason {
    Asked,
    // For one lane.
    SpinLoop,
    SteppedLockStep,
    LargePrivateArrays,
    OneWorkItem,
    LongVectors,
    OwnRanges,
    OwnStacks,
    RowStreams,
    // For several.
    SmallLaunch,
    Gathers,
    LockStep,
    SubGroups,
    PossibleRace,
    ShortRows,
    OwnVectors,
    PrivateTables,
    OneMachineVector,
    HidesLatency,
}

impl LaneReason {
    /// Whether one lane is only likely to be faster, so that the autotuner should try more.
    pub fn is_guess(self) -> bool {
        matches!(self, LaneReason::LongVectors | LaneReason::OwnRanges | LaneReason::OwnStacks | LaneReason::RowStreams)
    }
}

/// A clause that follows "as".
impl fmt::Display for LaneReason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            LaneReason::Asked => "the launch asks for them",
            LaneReason::SpinLoop => "a loop may wait for another work-item, which would never run in lock-step",
            LaneReason::LargePrivateArrays => "its private arrays are large",
            LaneReason::OneWorkItem => "the launch has one work-item, or one in each group",
            LaneReason::LongVectors => {
                "its own vectors have many small components, which are costly to spread over lanes"
            }
            LaneReason::OwnRanges => "its loops do little but gather, each lane for a time of its own",
            LaneReason::OwnStacks => "each work-item searches with a stack of its own, for a time of its own",
            LaneReason::RowStreams => "each work-item walks along memory, so its loops are vectorized instead",
            LaneReason::SmallLaunch => "the launch is small",
            LaneReason::Gathers => "more would take long to compile, with a load or a store for each",
            LaneReason::LockStep => "its work-items exchange values without a barrier, so they run in lock-step like a warp",
            LaneReason::SteppedLockStep => {
                "a loop may wait for another work-item; all take turns at each access to local memory, to stay in lock-step like a warp"
            }
            LaneReason::SubGroups => "each sub-group is one vector",
            LaneReason::PossibleRace => "its work-items may race in local memory, and must give the same in all its code",
            LaneReason::ShortRows => "its rows of work-items are short",
            LaneReason::OwnVectors => "its own vectors fill the registers",
            LaneReason::PrivateTables => "the private arrays of more would not fit the cache",
            LaneReason::OneMachineVector => "they fill one machine vector",
            LaneReason::HidesLatency => "several machine vectors hide each other's latency",
        })
    }
}
