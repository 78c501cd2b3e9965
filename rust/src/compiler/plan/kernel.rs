//! The plan for a whole kernel, for each version of its body, and for each block.

use super::accesses::AccessPlans;
use super::lanes::{LanePlan, LaneReason};
use super::loops::LoopPlan;
use crate::abi::{Geometry, Object, Reduction};
use crate::compiler::analysis::guard::Guard;
use crate::compiler::ir::{Block, Value};
use crate::compiler::spec::{Candidate, SpecializationCandidate};
use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub struct Plan {
    pub geometry: Geometry,
    /// `None` if the code reads it from the argument block.
    pub local_size: Option<[usize; 3]>,
    /// Vectors go down so many rows before they move along, which keeps what those rows share in the cache.
    pub tile_rows: Option<u64>,
    pub jam: Option<Jam>,
    /// As [`Layout::unit_rows`](crate::abi::Layout::unit_rows).
    pub unit_rows: u64,
    pub lane_reason: LaneReason,
    /// The function's objects, with the private ones laid out.
    pub objects: Vec<Object>,
    pub lazily_cleared: Vec<LazilyCleared>,
    pub reductions: Vec<Reduction>,
    /// `None` if each vector runs from the kernel's start to its end. Then a barrier is nothing.
    pub coroutines: Option<Coroutines>,
    /// Whether each vector, and each iteration of a loop, reads the launch's stop flag.
    pub polls_stop_flag: bool,
    /// Serves any vector.
    pub general: Version,
    /// Is tried first, by the vectors that have a work-item in each lane.
    pub speculative: Option<Speculative>,
    pub filter: Option<Filter>,
    /// For the autotuner, the most promising first.
    pub candidates: Vec<Candidate>,
    pub specialization_candidates: Vec<SpecializationCandidate>,
}

impl Plan {
    pub fn lanes(&self) -> u64 {
        self.general.lanes.count
    }
}

/// Unroll-and-jam: each vector runs the work-items of several rows in lock-step. Where too few rows are left, or they
/// disagree on a comparison, it runs the first row in each one's place, which has the effect of running it once.
pub struct Jam {
    pub rows: u64,
    /// The instructions that differ from row to row.
    pub copied: FxHashSet<Value>,
    pub row_of_copy: FxHashMap<Value, u64>,
    /// These are not copied, but tested before a vector starts.
    pub comparisons: Vec<Value>,
    /// In order: those, and the scalars that they are computed from.
    pub tested: Vec<Value>,
}

/// On one lane, the tests with which a kernel starts are also made for a vector of work-items. That gives a *selection
/// vector*, and only the work-items in it run, from the kernel's start. If a load's check fails, all of them do.
pub struct Filter {
    pub lanes: LanePlan,
    /// In order. None has an effect or can trap, so all lanes run each.
    pub statements: Vec<Value>,
    /// Each with the value for which a work-item goes on. With the other, it returns.
    pub conditions: Vec<(Value, bool)>,
    pub loads: AccessPlans,
}

/// A private object of which each vector clears only as much as the one before may have written.
#[derive(Clone, Copy)]
pub struct LazilyCleared {
    pub object: usize,
    pub max_store_bytes: u64,
}

/// The vectors of a group take turns, and each stops at a barrier or a yield point.
#[derive(Clone, Copy)]
pub struct Coroutines {
    /// `None` if the kernel has no yield point.
    pub spins_per_yield: Option<u32>,
    /// Whether the runtime is told who comes to each barrier, so that it can report those who don't.
    pub checks_barriers: bool,
}

/// A version that assumes the usual case. Where that fails, the vector *bails out*: it starts again in the general
/// version. So it assumes nothing once the vector may have had an effect.
pub struct Speculative {
    pub version: Version,
    pub back_off: Option<BackOff>,
    /// Present if it runs in *stretches*: these values, their guards and the hoisted checks are evaluated once, for as
    /// many vectors of a row as pass.
    pub known_ahead: Option<FxHashSet<Value>>,
}

/// A bailout adds to a penalty, of which each vector takes 1 away. Vectors don't speculate while it is at its maximum.
#[derive(Clone, Copy)]
pub struct BackOff {
    pub penalty_per_bailout: u32,
    pub max_penalty: u32,
}

/// One copy of the kernel's body.
pub struct Version {
    pub lanes: LanePlan,
    pub blocks: PrimaryMap<Block, BlockPlan>,
    /// By header. A loop that has none is written once, as it stands.
    pub loops: FxHashMap<Block, LoopPlan>,
    pub accesses: AccessPlans,
    /// Each is tested before its instruction, and bails out if it fails.
    pub guards: FxHashMap<Value, GuardPlan>,
}

pub struct GuardPlan {
    pub guard: Guard,
    /// The affine operands that are tested not to wrap between the first lane and the last.
    pub may_wrap: SmallVec<[Value; 2]>,
    /// It is tested before a stretch of vectors, and not before its instruction.
    pub is_hoisted: bool,
}

pub struct BlockPlan {
    /// The first block that always has this one's lanes. Only such an owner has a mask.
    pub mask_owner: Block,
    pub skip: Skip,
    /// The other blocks at which lanes may wait while this one runs, in order.
    pub waiting: Vec<Block>,
    pub branching: Branching,
}

impl BlockPlan {
    /// The block to run once this one's lanes have gone to `targets`; `None` if the vector is done.
    pub fn next(&self, targets: &[Block]) -> Option<Block> {
        self.waiting.first().into_iter().chain(targets).min().copied()
    }
}

/// Whether a block tests its mask, and is skipped if no lane is at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    /// It always has a lane, or is short and harmless.
    Never,
    Sometimes,
    /// It is the rare side of a branch.
    Mostly,
}

/// How the lanes leave a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branching {
    /// All go one way, so a branch stays a branch.
    Together,
    /// The branch splits the mask, and the vector goes on to the earlier side.
    Divergent,
    /// All take this edge, which is the usual one, or else the vector bails out.
    Speculated(usize),
}
