//! The divergence analysis: shapes, thread frontiers and uniform objects, which can only be found together.
//!
//! A branch on a value that is not uniform makes lanes wait, and where waiting lanes are joined, a phi is not uniform.
//! All only ever get less exact from one round to the next, so the rounds end.

use super::frontiers::Frontiers;
use super::guard::Guard;
use super::shape::Shapes;
use super::uniform_objects::UniformObjects;
use super::uniformity;
use crate::compiler::ir::{Block, Function, Type, Value};
use rustc_hash::FxHashSet;

pub struct Divergence {
    /// The dimension of the index space along which the lanes lie; `None` on one lane.
    pub lane_dimension: Option<usize>,
    pub shapes: Shapes,
    pub frontiers: Frontiers,
    pub uniform_objects: UniformObjects,
    speculable: FxHashSet<Value>,
}

impl Divergence {
    pub fn new(function: &Function, lane_dimension: Option<usize>) -> Divergence {
        let uniform_objects = lane_dimension.map(|_| UniformObjects::candidates(function)).unwrap_or_default();
        Divergence::solve(function, lane_dimension, uniform_objects, FxHashSet::default())
    }

    /// As if each of the `speculable` instructions passed its guard, and no lane took the rare side of such a branch.
    /// No more objects are uniform than here, since both versions of a kernel have one layout.
    pub fn speculating(&self, function: &Function, speculable: FxHashSet<Value>) -> Divergence {
        Divergence::solve(function, self.lane_dimension, self.uniform_objects.clone(), speculable)
    }

    fn solve(
        function: &Function,
        lane_dimension: Option<usize>,
        uniform_objects: UniformObjects,
        speculable: FxHashSet<Value>,
    ) -> Divergence {
        let (shapes, frontiers) = (Shapes::default(), Frontiers::new(function));
        let mut result = Divergence { lane_dimension, shapes, frontiers, uniform_objects, speculable };
        loop {
            while lane_dimension.is_some_and(|dimension| result.propagate_shapes(function, dimension)) {}
            let Divergence { shapes, frontiers, uniform_objects, speculable, .. } = &mut result;
            let is_divergent = |block| is_divergent(function, shapes, speculable, block);
            if !frontiers.propagate(function, &is_divergent)
                && !uniform_objects.drop_differing(function, shapes, frontiers)
            {
                frontiers.share_masks(function, &is_divergent);
                return result;
            }
        }
    }

    /// One round over all instructions. Returns whether a shape has changed.
    fn propagate_shapes(&mut self, function: &Function, dimension: usize) -> bool {
        let mut has_changed = false;
        for block in function.blocks() {
            let is_blended = self.frontiers.is_blended(function, block);
            for &phi in function.phis(block) {
                has_changed |= self.shapes.widen(phi, uniformity::of_phi(function, &self.shapes, phi, is_blended));
            }
            for &value in function.statements(block).iter().filter(|&&it| function.ty(it) != Type::Void) {
                let unguarded =
                    || uniformity::of_statement(function, &self.shapes, &self.uniform_objects, value, dimension);
                let shape = self.guard(function, value).map_or_else(unguarded, |guard| guard.shape);
                has_changed |= self.shapes.widen(value, shape);
            }
        }
        has_changed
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
