//! Linearizes a control-flow graph: puts its blocks in the order in which a vector of work-items visits them.
//!
//! The order is topological but for back edges. The blocks of a loop are consecutive, and so are those that a block
//! dominates, with a loop's exits counted as its header's (Moll and Hack, "Partial Control-Flow Linearization",
//! PLDI 2018). Each loop gets a further block at its end, where the lanes that go round again are gathered.
//!
//! A `usize` here is a block's number in the [`Cfg`], and a [`Block`] its place in the new order.

use super::function::BlockData;
use super::handles::Block;
use crate::compiler::legalize::Cfg;
use cranelift_entity::{EntityRef, PrimaryMap};

/// What a block of the new order is made from.
#[derive(Clone, Copy)]
pub enum Origin {
    Block(usize),
    /// Holds the loop's header.
    EndOfLoop(usize),
}

pub struct Layout<'a> {
    cfg: &'a Cfg,
    loops: LoopForest,
    pub origins: Vec<Origin>,
    place: Vec<Block>,
    /// For each header, the block that ends its loop.
    loop_end: Vec<Option<Block>>,
    /// As [`BlockData::dominator`] defines it.
    dominator: Vec<usize>,
}

impl<'a> Layout<'a> {
    /// The graph must be reducible, and each loop must have one back edge.
    pub fn new(cfg: &'a Cfg) -> Layout<'a> {
        let (count, loops) = (cfg.blocks.len(), LoopForest::new(cfg));
        // A block follows its dominator or, if it lies outside a loop around that, the end of the outermost such loop.
        let (mut inside, mut after) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        let mut dominators = cfg.dominator.clone();
        for (block, dominator) in dominators.iter_mut().enumerate().skip(1) {
            match loops.around(*dominator).take_while(|&header| !loops.contains(header, block)).last() {
                Some(left) => {
                    after[left].push(block);
                    *dominator = cfg.dominator[left];
                }
                None => inside[*dominator].push(block),
            }
        }

        let (mut origins, mut pending) = (Vec::new(), vec![Origin::Block(0)]);
        let (mut place, mut loop_end) = (vec![Block::ENTRY; count], vec![None; count]);
        while let Some(origin) = pending.pop() {
            match origin {
                Origin::Block(block) => {
                    place[block] = Block::new(origins.len());
                    pending.extend(after[block].iter().rev().map(|&next| Origin::Block(next)));
                    pending.extend((loops.innermost[block] == Some(block)).then_some(Origin::EndOfLoop(block)));
                    pending.extend(inside[block].iter().rev().map(|&next| Origin::Block(next)));
                }
                Origin::EndOfLoop(header) => loop_end[header] = Some(Block::new(origins.len())),
            }
            origins.push(origin);
        }
        Layout { cfg, loops, origins, place, loop_end, dominator: dominators }
    }

    pub fn place(&self, block: usize) -> Block {
        self.place[block]
    }

    /// The block that ends a loop, if this edge is its back edge. The edge then passes through that.
    pub fn detour(&self, from: usize, to: usize) -> Option<Block> {
        self.loop_end[to].filter(|_| to <= from)
    }

    /// The blocks with their structure, and no instructions yet.
    pub fn empty_blocks(&self) -> PrimaryMap<Block, BlockData> {
        let describe = |&origin: &Origin| {
            let (Origin::Block(block) | Origin::EndOfLoop(block)) = origin;
            let is_end = matches!(origin, Origin::EndOfLoop(_));
            let sources = self.cfg.predecessors[block].iter().filter(|&&from| (from >= block) == is_end);
            let mut predecessors: Vec<Block> = sources.map(|&from| self.place[from]).collect();
            predecessors.dedup();
            BlockData {
                dominator: if is_end { predecessors[0] } else { self.place[self.dominator[block]] },
                predecessors,
                loop_end: self.loop_end[block].filter(|_| !is_end),
                loop_depth: self.loops.around(block).count() as u32,
                ..BlockData::default()
            }
        };
        self.origins.iter().map(describe).collect()
    }

    /// For each cold block, the block whose branch makes it so.
    pub fn rare_branches(&self) -> Vec<Option<Block>> {
        let (cfg, loops) = (self.cfg, &self.loops);
        let mut branches: Vec<Option<Block>> = vec![None; cfg.blocks.len()];
        for block in 1..cfg.blocks.len() {
            let from = cfg.dominator[block];
            let is_rare = cfg.predecessors[block] == [from]
                && cfg.blocks[from].terminator().rare_edge().is_some_and(|edge| cfg.successors[from][edge] == block);
            // A loop may be rarely left, but it always is in the end.
            let is_exit = loops.innermost[from].is_some_and(|header| !loops.contains(header, block));
            branches[block] = branches[from].or((is_rare && !is_exit).then_some(self.place[from]));
        }
        self.origins.iter().map(|&(Origin::Block(block) | Origin::EndOfLoop(block))| branches[block]).collect()
    }
}

/// The natural loops, named by their headers.
struct LoopForest {
    innermost: Vec<Option<usize>>,
    parent: Vec<Option<usize>>,
}

impl LoopForest {
    fn new(cfg: &Cfg) -> LoopForest {
        let mut loops = LoopForest { innermost: vec![None; cfg.blocks.len()], parent: vec![None; cfg.blocks.len()] };
        // An outer header comes first, so inner loops overwrite what it marked.
        for header in 0..cfg.blocks.len() {
            let mut pending: Vec<usize> =
                cfg.predecessors[header].iter().copied().filter(|&from| from >= header).collect();
            if pending.is_empty() {
                continue;
            }
            assert!(pending.len() == 1 && cfg.dominates(header, pending[0]), "a loop that is not simplified");
            loops.parent[header] = loops.innermost[header].replace(header);
            while let Some(block) = pending.pop() {
                if loops.innermost[block].replace(header) != Some(header) {
                    pending.extend(&cfg.predecessors[block]);
                }
            }
        }
        loops
    }

    fn around(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.innermost[block], |&header| self.parent[header])
    }

    fn contains(&self, header: usize, block: usize) -> bool {
        self.around(block).any(|around| around == header)
    }
}
