//! The divergence analysis: shapes and thread frontiers, which can only be found together.
//!
//! A branch on a value that is not uniform makes lanes wait, and where waiting lanes are joined, a phi is not uniform.
//! Both only ever get less exact from one round to the next, so the rounds end.

use super::frontiers::Frontiers;
use super::guard::Guard;
use super::shape::Shapes;
use super::uniformity;
use crate::compiler::ir::{Block, Function, Type, Value};
use rustc_hash::FxHashSet;

pub struct Divergence {
    /// The dimension of the index space along which the lanes lie; `None` on one lane.
    pub lane_dimension: Option<usize>,
    pub shapes: Shapes,
    pub frontiers: Frontiers,
    speculable: FxHashSet<Value>,
}

impl Divergence {
    pub fn new(function: &Function, lane_dimension: Option<usize>) -> Divergence {
        Divergence::speculating(function, lane_dimension, FxHashSet::default())
    }

    /// As if each of the `speculable` instructions passed its guard, and no lane took the rare side of such a branch.
    pub fn speculating(function: &Function, lane_dimension: Option<usize>, speculable: FxHashSet<Value>) -> Divergence {
        let (mut shapes, mut frontiers) = (Shapes::default(), Frontiers::new(function));
        loop {
            if let Some(dimension) = lane_dimension {
                while propagate_shapes(function, dimension, &speculable, &frontiers, &mut shapes) {}
            }
            let is_divergent = |block| is_divergent(function, &shapes, &speculable, block);
            if !frontiers.propagate(function, &is_divergent) {
                frontiers.share_masks(function, &is_divergent);
                return Divergence { lane_dimension, shapes, frontiers, speculable };
            }
        }
    }

    /// Whether a block ends in a branch that the lanes may take differently.
    pub fn is_divergent(&self, function: &Function, block: Block) -> bool {
        is_divergent(function, &self.shapes, &self.speculable, block)
    }

    /// Whether no lane is taken to go to this branch's rare side. The code must test that.
    pub fn speculates_against(&self, branch: Value) -> bool {
        self.speculable.contains(&branch)
    }

    /// The guard that an instruction's shape rests on. The code must test it.
    pub fn guard(&self, function: &Function, instruction: Value) -> Option<Guard> {
        self.speculable.contains(&instruction).then(|| Guard::on(function, &self.shapes, instruction))?
    }
}

fn is_divergent(function: &Function, shapes: &Shapes, speculable: &FxHashSet<Value>, block: Block) -> bool {
    function.condition(block).is_some_and(|condition| !shapes.is_uniform(condition))
        && !speculable.contains(&function.terminator(block))
}

/// One round over all instructions. Returns whether a shape has changed.
fn propagate_shapes(
    function: &Function,
    dimension: usize,
    speculable: &FxHashSet<Value>,
    frontiers: &Frontiers,
    shapes: &mut Shapes,
) -> bool {
    let mut has_changed = false;
    for block in function.blocks() {
        let is_blended = frontiers.is_blended(function, block);
        for &phi in function.phis(block) {
            has_changed |= shapes.widen(phi, uniformity::of_phi(function, shapes, phi, is_blended));
        }
        for &value in function.statements(block).iter().filter(|&&it| function.ty(it) != Type::Void) {
            let guard = speculable.contains(&value).then(|| Guard::on(function, shapes, value)).flatten();
            let shape =
                guard.map_or_else(|| uniformity::of_statement(function, shapes, value, dimension), |it| it.shape);
            has_changed |= shapes.widen(value, shape);
        }
    }
    has_changed
}
