//! The cost model's estimate of how often each instruction runs.

use crate::compiler::ir::{Block, Function, Value};
use crate::compiler::tuning::CostTuning;

/// How often a block is taken to run. A cold one never does.
pub fn frequency(function: &Function, tuning: &CostTuning, block: Block) -> u64 {
    if function.is_cold(block) {
        0
    } else {
        tuning.loop_iterations.pow(function[block].loop_depth.min(tuning.max_loop_depth))
    }
}

/// The sum of `cost` over the instructions, each as often as it runs.
pub fn weighted_cost(function: &Function, tuning: &CostTuning, cost: impl Fn(Value) -> u64) -> u64 {
    let of_block =
        |block| frequency(function, tuning, block) * function.instructions_in([block]).map(&cost).sum::<u64>();
    function.hot_blocks().map(of_block).sum()
}
