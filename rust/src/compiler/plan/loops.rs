//! The plans for the loops that are written more than once.

use super::accesses::AccessPlans;
use super::lanes::LanePlan;
use crate::compiler::analysis::induction::ReductionVariable;
use crate::compiler::analysis::recurrence::{CountedExit, Recurrence};
use crate::compiler::ir::Value;

pub enum LoopPlan {
    /// Each of so many iterations is written by itself.
    Unrolled(i64),
    Versioned(Box<VersionedLoop>),
}

/// Loop versioning for range-check elimination. If the range checks before the loop pass, its *fast copy* runs, in
/// which the accesses that they cover have no check of their own.
pub struct VersionedLoop {
    pub exit: CountedExit,
    /// A loop that repeats less often takes the fallback.
    pub min_repeats: u32,
    pub range_checks: Vec<RangeCheck>,
    /// For the fast copy. A checked copy has those of its version.
    pub accesses: AccessPlans,
    pub repetition: Repetition,
    pub fallback: Fallback,
}

/// Tests an offset's first and last iteration.
pub struct RangeCheck {
    pub offset: Recurrence,
    /// Those that have the offset, each with the bytes that must be in bounds from its lowest lane on.
    pub accesses: Vec<(Value, u64)>,
}

pub enum Repetition {
    Rolled,
    Unrolled(i64),
    /// Whole vectors of iterations come first, and the rolled loop runs the rest.
    Vectorized(Box<VectorLoop>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fallback {
    CheckedCopy,
    Bailout,
}

/// A loop of one block, in a kernel on one lane, that is vectorized across its iterations.
pub struct VectorLoop {
    /// For the main loop, and for an epilogue on fewer lanes.
    pub lanes: [LanePlan; 2],
    /// The header's phis are the one or the other.
    pub inductions: Vec<(Value, Recurrence)>,
    pub reductions: Vec<ReductionVariable>,
    /// Each access, with the bytes that it moves by: its own size in either direction or, for a load, none.
    pub steps: Vec<(Value, i64)>,
    /// The pairs of accesses that are tested not to meet within a vector.
    pub overlap_tests: Vec<[Value; 2]>,
}

impl VectorLoop {
    pub fn step_of(&self, access: Value) -> Option<i64> {
        self.steps.iter().find(|&&(it, _)| it == access).map(|&(_, step)| step)
    }
}
