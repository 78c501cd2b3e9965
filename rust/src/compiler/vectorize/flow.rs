//! Where lanes wait while others run.
//!
//! A vector always goes on to the first node, in [`Order`], at which any lane may be; the rest wait at theirs
//! (Diamos and others, "SIMD Re-Convergence at Thread Frontiers", MICRO 2011). A branch that is the same in all lanes
//! stays a branch. A node is skipped when no lane is at it, so whatever touches memory runs for at least one lane.

use super::order::Order;
use super::shape::{Shape, Shapes};
use crate::compiler::legalize::Op;
use crate::compiler::llvm::{Block, Opcode, Value};
use std::collections::BTreeSet;

/// A block of this many plain instructions costs less than testing whether to skip it.
const MOST_UNTESTED_INSTRUCTIONS: usize = 8;

pub struct Flow {
    /// The other nodes at which lanes may be when a node runs.
    waiting: Vec<BTreeSet<usize>>,
    /// Whether a node's mask may be empty when the vector gets to it.
    may_be_empty: Vec<bool>,
    /// The earlier node whose lanes are always exactly this one's.
    same_lanes: Vec<Option<usize>>,
    untested: Vec<bool>,
}

impl Flow {
    pub fn new(order: &Order) -> Flow {
        let count = order.nodes.len();
        Flow {
            waiting: vec![BTreeSet::new(); count],
            may_be_empty: vec![false; count],
            same_lanes: (0..count).map(|node| reconvergence_source(order, node)).collect(),
            untested: vec![false; count],
        }
    }

    /// Follows the branches as `shapes` has them now. Returns whether lanes may wait anywhere new.
    pub fn propagate(&mut self, order: &Order, shapes: &Shapes) -> bool {
        let size = |flow: &Flow| -> usize {
            flow.waiting.iter().zip(&flow.may_be_empty).map(|(nodes, &empty)| nodes.len() + usize::from(empty)).sum()
        };
        let initial = size(self);
        loop {
            let before = size(self);
            for (index, node) in order.nodes.iter().enumerate() {
                if self.may_be_empty[index] || node.successors.is_empty() {
                    self.go(index, &[]);
                }
                if is_divergent(order, shapes, index) {
                    self.go(index, &node.successors);
                } else {
                    node.successors.iter().for_each(|&next| self.go(index, &[next]));
                }
            }
            if size(self) == before {
                return before != initial;
            }
        }
    }

    fn go(&mut self, from: usize, targets: &[usize]) {
        let Some(next) = self.next(from, targets) else { return };
        let others: Vec<usize> = self.waiting[from].iter().chain(targets).copied().filter(|&it| it != next).collect();
        self.waiting[next].extend(others);
        self.may_be_empty[next] |= targets != [next] && self.same_lanes[next].is_none();
    }

    /// Finds more nodes that share a mask, and those not worth a test.
    pub fn finish(&mut self, order: &Order, shapes: &Shapes) {
        let mut is_dominator = vec![false; order.nodes.len()];
        order.nodes.iter().for_each(|node| is_dominator[node.dominator] = true);

        for (index, node) in order.nodes.iter().enumerate() {
            if let Some(end) = node.loop_end {
                let mut targets = order.nodes[index..end].iter().flat_map(|inner| &inner.successors);
                let loses_lanes = targets.any(|exit| *exit > end && self.waiting[end].contains(exit));
                self.same_lanes[index] = (!loses_lanes).then_some(node.dominator);
            } else if self.same_lanes[index].is_none() && !self.may_be_empty[index] && !self.is_blended(order, index) {
                let mut sources = node.predecessors.iter().map(|&from| self.mask_owner(from));
                let all_uniform = node.predecessors.iter().all(|&from| !is_divergent(order, shapes, from));
                self.same_lanes[index] = sources.next().filter(|&first| all_uniform && sources.all(|it| it == first));
            }
            if let (Some(block), &[next]) = (node.block, &node.successors[..]) {
                let instructions = block.instructions();
                // Without a test, the vector may get to the successor empty, or skip what the test would lead to.
                self.untested[index] = !is_dominator[index]
                    && self.may_be_empty[index]
                    && self.waiting[index].contains(&next)
                    && instructions.iter().filter(|it| !it.is_a(Opcode::LLVMPHI)).count() <= MOST_UNTESTED_INSTRUCTIONS
                    && instructions.into_iter().all(is_cheap_and_harmless);
            }
        }
    }

    /// The node to run after lanes at `from` have gone to `targets`; `None` if the vector is done.
    pub fn next(&self, from: usize, targets: &[usize]) -> Option<usize> {
        self.waiting[from].first().into_iter().chain(targets).min().copied()
    }

    /// The other nodes at which lanes may be when this one runs.
    pub fn waiting(&self, node: usize) -> impl Iterator<Item = usize> {
        self.waiting[node].iter().copied()
    }

    /// Whether lanes may already wait at `to` when more come from `from`.
    pub fn joins(&self, from: usize, to: usize) -> bool {
        self.waiting[from].contains(&to)
    }

    /// Whether a node's lanes may have come by different edges, or in different iterations.
    pub fn is_blended(&self, order: &Order, node: usize) -> bool {
        order.nodes[node].predecessors.iter().any(|&from| self.joins(from, node))
    }

    pub fn needs_test(&self, node: usize) -> bool {
        self.may_be_empty[node] && !self.untested[node]
    }

    /// The first node that has this one's lanes.
    pub fn mask_owner(&self, mut node: usize) -> usize {
        while let Some(earlier) = self.same_lanes[node] {
            node = earlier;
        }
        node
    }
}

pub fn is_divergent(order: &Order, shapes: &Shapes, node: usize) -> bool {
    let node = &order.nodes[node];
    let condition = node.block.map(Block::terminator).filter(|&it| !shapes.bets_against(it)).and_then(Value::condition);
    condition.is_some_and(|it| shapes.of(it) != Shape::Uniform) && node.successors[0] != node.successors[1]
}

/// A node's dominator, if every lane that is there gets here.
fn reconvergence_source(order: &Order, node: usize) -> Option<usize> {
    let dominator = order.nodes[node].dominator;
    let stays = |from: usize| {
        let targets = &order.nodes[from].successors;
        !targets.is_empty() && targets.iter().all(|&to| dominator < to && to <= node)
    };
    (node > 0 && order.nodes[node].loop_end.is_none() && (dominator..node).all(stays)).then_some(dominator)
}

fn is_cheap_and_harmless(instruction: Value) -> bool {
    use Opcode::*;
    let is_slow =
        matches!(instruction.opcode(), Some(LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem | LLVMFDiv | LLVMFence));
    !is_slow && Op::of(instruction).is_none() && instruction.intrinsic().is_none_or(|name| name != "llvm.sqrt")
}
