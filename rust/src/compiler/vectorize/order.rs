//! The order in which a vector of work-items visits the blocks.
//!
//! It is topological but for loops' back edges. The blocks of a loop are consecutive, and so are those that a block
//! dominates, with a loop's exits counted as its header's (Moll and Hack, "Partial Control-Flow Linearization",
//! PLDI 2018). Each loop ends in a node of its own, which goes back to the header.

use crate::compiler::legalize::{Access, Cfg};
use crate::compiler::llvm::{Block, Opcode, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// A loop is taken to repeat this often.
const LOOP_WEIGHT: u64 = 8;
const MOST_WEIGHED_DEPTH: u32 = 6;

pub struct Order {
    pub nodes: Vec<Node>,
    index: FxHashMap<Block, usize>,
}

pub struct Node {
    /// `None` for the node that ends a loop.
    pub block: Option<Block>,
    pub successors: Vec<usize>,
    /// Without a header's back edge.
    pub predecessors: Vec<usize>,
    /// The nearest earlier node that every lane passes on its way here, outside any loop that this one is not in.
    pub dominator: usize,
    /// For a loop's header, the node that ends the loop.
    pub loop_end: Option<usize>,
    /// The first branch that lanes hardly ever take, and must take to get here.
    pub rare_branch: Option<Value>,
}

enum Step {
    Block(usize),
    EndOfLoop(usize),
}

impl Order {
    /// The function must be reducible, and each loop must have one back edge.
    pub fn new(function: Value) -> Order {
        let cfg = Cfg::new(function);
        let count = cfg.blocks.len();
        let loops = Loops::new(&cfg);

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

        let (mut steps, mut pending) = (Vec::new(), vec![Step::Block(0)]);
        let (mut place, mut end) = (vec![0; count], vec![None; count]);
        while let Some(step) = pending.pop() {
            match step {
                Step::Block(block) => {
                    place[block] = steps.len();
                    pending.extend(after[block].iter().rev().map(|&next| Step::Block(next)));
                    pending.extend((loops.innermost[block] == Some(block)).then_some(Step::EndOfLoop(block)));
                    pending.extend(inside[block].iter().rev().map(|&next| Step::Block(next)));
                }
                Step::EndOfLoop(header) => end[header] = Some(steps.len()),
            }
            steps.push(step);
        }

        let rare_branches = rare_branches(&cfg, &loops);
        let target = |from: usize, to: usize| if to <= from { end[to].expect("a header") } else { place[to] };
        let node = |step: &Step| match *step {
            Step::Block(block) => Node {
                block: Some(cfg.blocks[block]),
                successors: cfg.successors[block].iter().map(|&to| target(block, to)).collect(),
                predecessors: cfg.predecessors[block]
                    .iter()
                    .filter(|&&from| from < block)
                    .map(|&from| place[from])
                    .collect(),
                dominator: place[dominators[block]],
                loop_end: end[block],
                rare_branch: rare_branches[block],
            },
            Step::EndOfLoop(header) => {
                let latch = place[*cfg.predecessors[header].iter().find(|&&from| from >= header).expect("a latch")];
                Node {
                    block: None,
                    successors: vec![place[header]],
                    predecessors: vec![latch],
                    dominator: latch,
                    loop_end: None,
                    rare_branch: rare_branches[header],
                }
            }
        };
        Order {
            nodes: steps.iter().map(node).collect(),
            index: cfg.blocks.iter().copied().zip(place.clone()).collect(),
        }
    }

    pub fn node_of(&self, instruction: Value) -> Option<usize> {
        instruction.opcode().and_then(|_| self.index.get(&instruction.block()).copied())
    }

    /// The nodes of each loop, outer loops first.
    pub fn loops(&self) -> impl Iterator<Item = Range<usize>> {
        self.nodes.iter().enumerate().filter_map(|(header, node)| Some(header..node.loop_end? + 1))
    }

    pub fn is_innermost(&self, repeated: &Range<usize>) -> bool {
        self.nodes[repeated.start + 1..repeated.end].iter().all(|node| node.loop_end.is_none())
    }

    /// The nodes from which lanes can leave a loop.
    pub fn exits(&self, repeated: &Range<usize>) -> impl Iterator<Item = usize> {
        repeated.clone().filter(move |&node| self.nodes[node].successors.iter().any(|to| !repeated.contains(to)))
    }

    /// The node from which a loop repeats.
    pub fn latch(&self, repeated: &Range<usize>) -> usize {
        self.nodes[repeated.end - 1].predecessors[0]
    }

    /// A loop's latch and the nodes that dominate it, the latest first. Inner loops are left out.
    pub fn passed_in_each_iteration(&self, repeated: &Range<usize>) -> impl Iterator<Item = usize> {
        let earlier = |&node: &usize| (node > repeated.start).then_some(self.nodes[node].dominator);
        std::iter::successors(Some(self.latch(repeated)), earlier).take_while(|node| repeated.contains(node))
    }

    /// Nodes among which are all that a branch decides about. Its two sides have met again at their end.
    pub fn decided_by(&self, branch: usize) -> Range<usize> {
        let (mut decided, mut next) = (branch + 1..branch + 1, branch);
        while next < decided.end {
            let (successors, start) = (&self.nodes[next].successors, decided.start);
            decided.end = decided.end.max(successors.iter().copied().max().unwrap_or(self.nodes.len()));
            decided.start = successors.iter().copied().fold(start, usize::min);
            next = if decided.start < start { decided.start } else { next + 1 };
        }
        decided
    }

    /// Whether a value is a phi of a loop's header.
    pub fn is_carried(&self, repeated: &Range<usize>, value: Value) -> bool {
        value.is_a(Opcode::LLVMPHI) && self.node_of(value) == Some(repeated.start)
    }

    /// Whether a value is computed, within `nodes`, from one that `is_source` picks.
    pub fn depends_on(&self, nodes: &Range<usize>, value: Value, is_source: &dyn Fn(Value) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![value], FxHashSet::default());
        while let Some(value) = pending.pop() {
            if self.node_of(value).is_some_and(|node| nodes.contains(&node)) && seen.insert(value) {
                if is_source(value) {
                    return true;
                }
                pending.extend(value.operands());
            }
        }
        false
    }

    pub fn is_usual(&self, node: usize) -> bool {
        self.nodes[node].rare_branch.is_none()
    }

    pub fn usual_instructions(&self) -> impl Iterator<Item = Value> {
        (0..self.nodes.len()).filter(|&node| self.is_usual(node)).flat_map(|node| self.instructions(node..node + 1))
    }

    /// The branches that have a rare side.
    pub fn rare_branches(&self) -> impl Iterator<Item = Value> {
        self.nodes.iter().filter_map(|node| node.rare_branch)
    }

    /// How many loops each node is in.
    pub fn loop_depths(&self) -> Vec<u32> {
        let mut depths = vec![0; self.nodes.len()];
        self.loops().flatten().for_each(|node| depths[node] += 1);
        depths
    }

    /// The sum of `cost` over the usual instructions, each as often as its loops are taken to repeat.
    pub fn weigh(&self, cost: impl Fn(Value) -> u64) -> u64 {
        let of_node = |(node, depth): (usize, u32)| {
            LOOP_WEIGHT.pow(depth.min(MOST_WEIGHED_DEPTH)) * self.instructions(node..node + 1).map(&cost).sum::<u64>()
        };
        self.loop_depths().into_iter().enumerate().filter(|&(node, _)| self.is_usual(node)).map(of_node).sum()
    }

    pub fn instructions(&self, nodes: Range<usize>) -> impl Iterator<Item = Value> {
        self.nodes[nodes].iter().filter_map(|node| node.block).flat_map(Block::instructions)
    }

    pub fn accesses(&self, nodes: Range<usize>) -> impl Iterator<Item = (Value, Access)> {
        self.instructions(nodes).filter_map(|call| Some((call, Access::of(call)?)))
    }

    pub fn all_instructions(&self) -> impl Iterator<Item = Value> {
        self.instructions(0..self.nodes.len())
    }
}

fn rare_branches(cfg: &Cfg, loops: &Loops) -> Vec<Option<Value>> {
    let mut branches: Vec<Option<Value>> = vec![None; cfg.blocks.len()];
    for block in 1..cfg.blocks.len() {
        let from = cfg.dominator[block];
        let branch = cfg.blocks[from].terminator();
        let is_rare = cfg.predecessors[block] == [from]
            && branch.rare_edge().is_some_and(|edge| cfg.successors[from][edge] == block);
        // A loop may be rarely left, but it always is in the end.
        let is_exit = loops.innermost[from].is_some_and(|header| !loops.contains(header, block));
        branches[block] = branches[from].or((is_rare && !is_exit).then_some(branch));
    }
    branches
}

/// Loops, named by their headers.
struct Loops {
    innermost: Vec<Option<usize>>,
    outer: Vec<Option<usize>>,
}

impl Loops {
    fn new(cfg: &Cfg) -> Loops {
        let mut loops = Loops { innermost: vec![None; cfg.blocks.len()], outer: vec![None; cfg.blocks.len()] };
        // An outer header comes first, so inner loops overwrite what it marked.
        for header in 0..cfg.blocks.len() {
            let mut pending: Vec<usize> =
                cfg.predecessors[header].iter().copied().filter(|&from| from >= header).collect();
            if pending.is_empty() {
                continue;
            }
            assert!(pending.len() == 1 && cfg.dominates(header, pending[0]), "a loop that is not simplified");
            loops.outer[header] = loops.innermost[header].replace(header);
            while let Some(block) = pending.pop() {
                if loops.innermost[block].replace(header) != Some(header) {
                    pending.extend(&cfg.predecessors[block]);
                }
            }
        }
        loops
    }

    fn around(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.innermost[block], |&header| self.outer[header])
    }

    fn contains(&self, header: usize, block: usize) -> bool {
        self.around(block).any(|around| around == header)
    }
}
