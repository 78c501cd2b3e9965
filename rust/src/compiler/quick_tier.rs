//! What the quick tier gives up, so that a kernel's first code comes soon.
//!
//! It takes the same path through the compiler as optimised code, with the same checks, and so computes the same bits.
//! Most of its time is saved by LLVM's code generator, which the pipeline runs without optimisation.

#![forbid(unsafe_code)]

use super::target::Target;

/// `target` with thresholds under which no code is copied: one machine vector of lanes, each loop once, and no
/// load or store for each lane.
pub fn with_quick_tuning(target: &Target) -> Target {
    let mut target = target.clone();
    let tuning = &mut target.tuning;
    tuning.legalize.unrolls_short_loops = false;
    tuning.legalize.unroll_budget_instructions = 0;
    tuning.lanes.max_doubled_instructions = 0;
    tuning.lanes.max_filter_instructions = 0;
    tuning.speculation.max_instructions = 0;
    tuning.loops.versioning_budget_instructions = 0;
    tuning.loops.max_unrolled_instructions = 0;
    tuning.loops.max_row_walk_instructions = 0;
    tuning.loops.max_jammed_rows = 1;
    tuning.memory.unrolls_gathers = false;
    tuning.max_blocks_for_code_motion = 0;
    target
}
