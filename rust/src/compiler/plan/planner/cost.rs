//! The cost model's estimate of how often each instruction runs.

use crate::compiler::ir::{Block, Function, Value};
use crate::compiler::tuning::CostTuning;

/// The sum of `cost` over the instructions that aren't cold, each as often as its loops are taken to repeat.
pub fn weighted_cost(function: &Function, tuning: &CostTuning, cost: impl Fn(Value) -> u64) -> u64 {
    let of_block = |block: Block| {
        let frequency = tuning.loop_iterations.pow(function[block].loop_depth.min(tuning.max_loop_depth));
        frequency * function.instructions_in([block]).map(&cost).sum::<u64>()
    };
    function.hot_blocks().map(of_block).sum()
}
