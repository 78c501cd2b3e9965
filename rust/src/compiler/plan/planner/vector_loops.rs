//! Decides whether a loop of a kernel on one lane is vectorized across its iterations.
//!
//! LLVM's loop vectorizer is not used, since it works out by itself which addresses are consecutive. Here each wide
//! access covers just the offsets that the loop's range checks have covered.

use super::arithmetic::plan_lanes;
use super::context::VersionContext;
use super::one_lane::streams;
use crate::abi::MAX_LANES;
use crate::compiler::analysis::induction::ReductionVariable;
use crate::compiler::analysis::recurrence::{CountedExit, Recurrence, Recurrences};
use crate::compiler::analysis::shape::Shapes;
use crate::compiler::ir::{Access, Op, Value};
use crate::compiler::plan::loops::VectorLoop;
use crate::compiler::plan::packs::Packs;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// `hoisted` has the offsets of the accesses that the range checks cover.
pub fn plan_vector_loop(
    context: &VersionContext,
    recurrences: &Recurrences,
    exit: &CountedExit,
    hoisted: &FxHashMap<Value, Recurrence>,
) -> Option<VectorLoop> {
    let (function, target, tuning) = (context.function, context.request.target, &context.tuning().loops);
    let block = recurrences.within.single_block().filter(|_| context.lanes == 1 && exit.approaches_limit())?;
    if function.any_in([block], |op| op.reads_launch() || op.has_side_effect() && !matches!(op, Op::Access(_))) {
        return None;
    }
    // Its own vectors fill the registers already.
    if function[block].instructions.iter().any(|it| context.is_packed(*it) || context.packs.places.contains_key(it)) {
        return None;
    }
    let (mut inductions, mut reductions) = (Vec::new(), Vec::new());
    for &phi in function.phis(block) {
        match recurrences.of(phi) {
            Some(recurrence) => inductions.push((phi, recurrence)),
            None => reductions.push(ReductionVariable::at(function, phi)?),
        }
    }

    let accesses: Vec<(Value, &Access)> = function.accesses_in([block]).collect();
    let step = |&(value, access): &(Value, &Access)| {
        Some((value, hoisted.get(&value)?.step.filter(|&it| streams(access, it))?))
    };
    let steps: Vec<(Value, i64)> = accesses.iter().map(step).collect::<Option<_>>()?;
    let aliasing = context.request.aliasing(function);
    let conflicts = |[&(one, first), &(other, second)]: [&(Value, &Access); 2]| {
        ((first.kind.writes() || second.kind.writes()) && aliasing.may_alias(first, second)).then_some([one, other])
    };
    let overlap_tests: Vec<[Value; 2]> = accesses.iter().array_combinations().filter_map(conflicts).collect();

    let widest_bits = 8 * steps.iter().map(|(_, step)| step.unsigned_abs()).max().filter(|&it| it > 0)?;
    let main = (tuning.interleaved_vectors * target.vector_bits / widest_bits).min(MAX_LANES);
    let lanes =
        |count| plan_lanes(function, target, count, Shapes::varying(&function[block].instructions), Packs::default());
    (overlap_tests.len() <= tuning.max_overlap_tests).then(|| VectorLoop {
        lanes: [main, (main / tuning.epilogue_ratio).max(2)].map(lanes),
        inductions,
        reductions,
        steps,
        overlap_tests,
    })
}
