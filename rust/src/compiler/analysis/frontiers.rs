//! Thread frontiers: the blocks at which some lanes may wait while others run.
//!
//! A vector always goes on to the first block at which any lane may be, and the rest wait at theirs (Diamos and others,
//! "SIMD Re-Convergence at Thread Frontiers", MICRO 2011). So lanes that part at a branch meet again as early as they
//! can. A branch that is the same in all lanes stays a branch.

use crate::compiler::ir::{Block, Function};
use cranelift_entity::SecondaryMap;
use std::collections::BTreeSet;

/// Says whether a block ends in a branch that the lanes may take differently.
pub type IsDivergent<'a> = &'a dyn Fn(Block) -> bool;

pub struct Frontiers {
    waiting: SecondaryMap<Block, BTreeSet<Block>>,
    may_be_empty: SecondaryMap<Block, bool>,
    /// An earlier block whose lanes are always exactly this one's.
    same_lanes: SecondaryMap<Block, Option<Block>>,
}

impl Frontiers {
    /// As if no branch diverged.
    pub(super) fn new(function: &Function) -> Frontiers {
        let (waiting, may_be_empty, mut same_lanes): (_, _, SecondaryMap<_, _>) = Default::default();
        function.blocks().for_each(|block| same_lanes[block] = reconvergence_source(function, block));
        Frontiers { waiting, may_be_empty, same_lanes }
    }

    /// Follows the branches to a fixed point. Returns whether lanes may wait anywhere new.
    pub(super) fn propagate(&mut self, function: &Function, is_divergent: IsDivergent) -> bool {
        let size = |of: &Frontiers| -> usize {
            function.blocks().map(|block| of.waiting[block].len() + usize::from(of.may_be_empty[block])).sum()
        };
        let initial = size(self);
        loop {
            let before = size(self);
            for block in function.blocks() {
                let successors = function.successors(block);
                if self.may_be_empty[block] || successors.is_empty() {
                    self.send_lanes(block, &[]);
                }
                if is_divergent(block) {
                    self.send_lanes(block, successors);
                } else {
                    successors.iter().for_each(|&next| self.send_lanes(block, &[next]));
                }
            }
            if size(self) == before {
                return before != initial;
            }
        }
    }

    fn send_lanes(&mut self, from: Block, targets: &[Block]) {
        let occupied: Vec<Block> = self.waiting[from].iter().chain(targets).copied().collect();
        let Some(&next) = occupied.iter().min() else { return };
        self.waiting[next].extend(occupied.iter().filter(|&&it| it != next));
        self.may_be_empty[next] |= targets != [next] && self.same_lanes[next].is_none();
    }

    /// Once the frontiers are final, finds more blocks that have an earlier one's lanes.
    pub(super) fn share_masks(&mut self, function: &Function, is_divergent: IsDivergent) {
        for block in function.blocks() {
            let data = &function[block];
            if let Some(end) = data.loop_end {
                let mut targets = block.up_to(end).flat_map(|inner| function.successors(inner));
                let loses_lanes = targets.any(|&exit| exit > end && self.joins(end, exit));
                self.same_lanes[block] = (!loses_lanes).then_some(data.dominator);
            } else if self.same_lanes[block].is_none() && !self.may_be_empty[block] && !self.is_blended(function, block)
            {
                let mut owners = data.predecessors.iter().map(|&from| self.mask_owner(from));
                let are_whole = !data.predecessors.iter().any(|&from| is_divergent(from));
                self.same_lanes[block] = owners.next().filter(|&first| are_whole && owners.all(|it| it == first));
            }
        }
    }

    /// The other blocks at which lanes may be while this one runs, in order.
    pub fn waiting(&self, block: Block) -> impl Iterator<Item = Block> {
        self.waiting[block].iter().copied()
    }

    /// Whether a vector may get to a block with no lane at it.
    pub fn may_be_empty(&self, block: Block) -> bool {
        self.may_be_empty[block]
    }

    /// Whether lanes may already wait at `to` when more come from `from`.
    pub fn joins(&self, from: Block, to: Block) -> bool {
        self.waiting[from].contains(&to)
    }

    /// Whether a block's lanes may have come by different edges, or in different iterations.
    pub fn is_blended(&self, function: &Function, block: Block) -> bool {
        function[block].predecessors.iter().any(|&from| self.joins(from, block))
    }

    /// The first block that has this one's lanes.
    pub fn mask_owner(&self, mut block: Block) -> Block {
        while let Some(earlier) = self.same_lanes[block] {
            block = earlier;
        }
        block
    }
}

/// A block's dominator, if every lane that is there gets here.
fn reconvergence_source(function: &Function, block: Block) -> Option<Block> {
    let dominator = function[block].dominator;
    let stays = |from: Block| {
        let targets = function.successors(from);
        !targets.is_empty() && targets.iter().all(|&to| dominator < to && to <= block)
    };
    let is_candidate = block != Block::ENTRY && function[block].loop_end.is_none();
    (is_candidate && dominator.up_to(block).all(stays)).then_some(dominator)
}
