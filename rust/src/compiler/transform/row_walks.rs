//! Finds the loops in which each lane walks along a row of its own. Once LLVM has unrolled such a loop,
//! [coalescing](super::coalesce) turns several gathers or scatters into one wide access for each lane.

use super::coalesce::max_coalesced_bytes;
use crate::abi::AccessKind;
use crate::compiler::analysis::affine::AffineForm;
use crate::compiler::analysis::induction::InductionVariable;
use crate::compiler::analysis::shape::Shapes;
use crate::compiler::ir::{Access, Block, Function, Op};
use crate::compiler::tuning::Tuning;

/// Each of the loops is the one block that is given for it.
pub fn row_walks(function: &Function, shapes: &Shapes, tuning: &Tuning) -> Vec<Block> {
    let forbids_unrolling = |op: &Op| match op {
        Op::Access(access) => !matches!(access.kind, AccessKind::Load | AccessKind::Store),
        op => op.has_side_effect(),
    };
    let gains = |access: &Access| {
        let unrolled_bytes = u64::from(tuning.loops.row_walk_iterations) * access.bytes();
        access.components == 1
            && !shapes.is_uniform(access.offset)
            && max_coalesced_bytes(shapes, tuning, access) >= unrolled_bytes
    };
    let is_row_walk = |&block: &Block| {
        function.condition(block).is_some_and(|condition| shapes.is_uniform(condition))
            && function.size_of([block]) <= tuning.loops.max_row_walk_instructions
            && !function.any_in([block], forbids_unrolling)
            && function.accesses_in([block]).any(|(_, it)| gains(it) && steps_by_one_element(function, block, it))
    };
    function.loops().filter_map(|of| of.single_block()).filter(is_row_walk).collect()
}

fn steps_by_one_element(function: &Function, header: Block, access: &Access) -> bool {
    AffineForm::without_overflow(function, access.offset).terms.iter().any(|term| {
        let counter = InductionVariable::at(function, term.value).filter(|it| it.of.header == header);
        counter.and_then(|it| function.as_int(it.step)?.checked_mul(term.factor)) == Some(access.bytes() as i64)
    })
}
