//! A function's reachable blocks, numbered in reverse postorder, with their dominators.

use crate::compiler::llvm::{Block, Value};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Cfg {
    pub blocks: Vec<Block>,
    pub number: FxHashMap<Block, usize>,
    pub successors: Vec<Vec<usize>>,
    pub predecessors: Vec<Vec<usize>>,
    /// Each block's immediate dominator; the entry's is itself.
    pub dominator: Vec<usize>,
}

impl Cfg {
    pub fn new(function: Value) -> Cfg {
        let blocks = reverse_postorder(function.entry_block());
        let number: FxHashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
        let successors: Vec<Vec<usize>> =
            blocks.iter().map(|block| block.successors().iter().map(|next| number[next]).collect()).collect();
        let mut predecessors = vec![Vec::new(); blocks.len()];
        for (from, targets) in successors.iter().enumerate() {
            targets.iter().for_each(|&target| predecessors[target].push(from));
        }
        let dominator = dominators(&predecessors);
        Cfg { blocks, number, successors, predecessors, dominator }
    }

    pub fn dominates(&self, upper: usize, mut lower: usize) -> bool {
        while lower > upper {
            lower = self.dominator[lower];
        }
        lower == upper
    }

    /// Whether every cycle has one entry.
    pub fn is_reducible(&self) -> bool {
        let mut edges = self.successors.iter().enumerate().flat_map(|(from, to)| to.iter().map(move |&to| (from, to)));
        edges.all(|(from, to)| to > from || self.dominates(to, from))
    }

    /// Each as its loop's header and latch.
    pub fn back_edges(&self) -> Vec<(usize, usize)> {
        let edges = self.successors.iter().enumerate().flat_map(|(from, to)| to.iter().map(move |&to| (to, from)));
        edges.filter(|&(to, from)| to <= from && self.dominates(to, from)).collect()
    }

    /// The blocks that come back to `header` from `latch`, both among them. `header` must dominate `latch`.
    pub fn natural_loop(&self, header: usize, latch: usize) -> Vec<usize> {
        let (mut seen, mut pending) = (FxHashSet::from_iter([header]), vec![latch]);
        while let Some(block) = pending.pop() {
            if seen.insert(block) {
                pending.extend(&self.predecessors[block]);
            }
        }
        seen.into_iter().sorted().collect()
    }

    /// Every instruction comes after its operands, unless it is a phi.
    pub fn instructions(&self) -> Vec<Value> {
        self.blocks.iter().flat_map(|block| block.instructions()).collect()
    }
}

fn reverse_postorder(entry: Block) -> Vec<Block> {
    let mut seen = FxHashSet::from_iter([entry]);
    let mut stack = vec![(entry, entry.successors())];
    let mut order = Vec::new();
    while let Some((block, unvisited)) = stack.last_mut() {
        match unvisited.pop() {
            Some(next) if seen.insert(next) => stack.push((next, next.successors())),
            Some(_) => {}
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

/// The iterative method of Cooper, Harvey and Kennedy.
fn dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    const UNSET: usize = usize::MAX;
    let mut dominator = vec![UNSET; predecessors.len()];
    dominator[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in 1..predecessors.len() {
            let reached = predecessors[block].iter().copied().filter(|&from| dominator[from] != UNSET);
            let common = reached.reduce(|mut left, mut right| {
                while left != right {
                    if left > right { left = dominator[left] } else { right = dominator[right] }
                }
                left
            });
            let common = common.expect("an earlier predecessor");
            changed |= std::mem::replace(&mut dominator[block], common) != common;
        }
    }
    dominator
}
