//! The IR's blocks and the edges between them, for a vector whose lanes may go different ways.
//!
//! Masks and phis live in variables, until LLVM puts the function into SSA form. A block's variables are zeroed at its
//! dominator, which keeps their lives short.

use super::active::{Active, Vector};
use super::branches::Branches;
use super::code_copy::CodeCopy;
use super::guards::test_condition;
use super::packs::{operand_of, pack_type};
use super::runtime::Runtime;
use super::statements::emit_statement;
use super::values::Values;
use crate::compiler::ir::{self, Loop, Op};
use crate::compiler::llvm::{Block, Value};
use crate::compiler::plan::{Branching, Skip, Version};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

/// One version of a kernel's body, while it is written.
pub struct Body<'a> {
    runtime: &'a Runtime<'a>,
    vector: &'a Vector<'a>,
    version: &'a Version,
    values: Values<'a>,
    /// Where the next copy of each block starts, once anything leads there.
    starts: SecondaryMap<ir::Block, Option<Block>>,
    /// Where the vector goes after its last lane is done.
    done: Block,
    dominated: SecondaryMap<ir::Block, Vec<ir::Block>>,
    /// For each block that owns a mask: its variable, and its value once the block has begun.
    mask_variables: FxHashMap<ir::Block, Value>,
    masks: FxHashMap<ir::Block, Value>,
    /// For each phi or, if it is in a pack, for the leader alone.
    phi_variables: FxHashMap<ir::Value, Value>,
}

impl<'a> Body<'a> {
    /// The entry block starts where the builder stands.
    pub fn new(
        runtime: &'a Runtime,
        vector: &'a Vector,
        version: &'a Version,
        values: Values<'a>,
        done: Block,
    ) -> Self {
        let (builder, function) = (runtime.builder, values.function);
        let (mut starts, mut dominated): (SecondaryMap<_, _>, SecondaryMap<_, Vec<_>>) = Default::default();
        starts[ir::Block::ENTRY] = Some(builder.block());
        function.blocks().skip(1).for_each(|block| dominated[function[block].dominator].push(block));
        let owners = function.blocks().skip(1).filter(|&block| version.blocks[block].mask_owner == block);
        let variable = |phi: ir::Value| match version.lanes.packs.places.get(&phi) {
            None => Some((phi, builder.variable(values.kept_type(phi)))),
            Some(&(leader, _)) => (phi == leader)
                .then(|| (phi, builder.variable(pack_type(&values, &version.lanes.packs.by_leader[&phi])))),
        };
        let phis = function.blocks().flat_map(|block| function.phis(block));
        Body {
            mask_variables: owners.map(|block| (block, builder.variable(values.simd.mask_type))).collect(),
            masks: FxHashMap::from_iter([(ir::Block::ENTRY, vector.occupied)]),
            phi_variables: phis.copied().filter_map(variable).collect(),
            runtime,
            vector,
            version,
            values,
            starts,
            done,
            dominated,
        }
    }

    fn active(&self, mask: Value) -> Active<'_> {
        Active::new(self.runtime, self.vector, &self.values, mask)
    }

    /// What comes before a loop is about all lanes, active or not.
    pub fn before_loop(&self) -> Active<'_> {
        self.active(self.values.simd.full_mask())
    }

    /// Holds what the phi will be when its block next begins.
    pub fn phi_variable(&self, phi: ir::Value) -> Value {
        self.phi_variables[&phi]
    }

    pub fn start(&mut self, block: ir::Block) -> Block {
        *self.starts[block].get_or_insert_with(|| self.runtime.builder.new_block(&format!("{block}.")))
    }

    /// Writes a loop's blocks once, from where the builder stands. The back edge goes to `repeat`. Returns where the
    /// latch's statements end.
    pub fn emit_loop(&mut self, of: Loop, copy: CodeCopy, repeat: Block) -> Block {
        self.starts[of.header] = Some(self.runtime.builder.block());
        let latch = of.header.up_to(of.end).map(|block| self.emit_block(block, copy)).last().expect("a latch");
        self.starts[of.header] = Some(repeat);
        self.emit_block(of.end, copy);
        of.blocks().for_each(|block| self.starts[block] = None);
        latch
    }

    /// Returns where its statements end.
    pub fn emit_block(&mut self, block: ir::Block, copy: CodeCopy) -> Block {
        let (runtime, function) = (self.runtime, self.values.function);
        runtime.builder.at_end(self.start(block));
        let mask = self.enter(block);
        for &statement in function.statements(block) {
            emit_statement(runtime, self.vector, &mut self.values, mask, copy, statement);
        }
        let end = runtime.builder.block();
        self.leave(block, mask, copy);
        end
    }

    /// The phis of a block that have a variable, each with that.
    fn variables_of(&self, block: ir::Block) -> Vec<(ir::Value, Value)> {
        self.values.function.phis(block).iter().filter_map(|&phi| Some((phi, *self.phi_variables.get(&phi)?))).collect()
    }

    /// Returns the block's mask.
    fn enter(&mut self, block: ir::Block) -> Value {
        let (builder, plan) = (self.runtime.builder, &self.version.blocks[block]);
        if let Some(&variable) = self.mask_variables.get(&block) {
            self.masks.insert(block, builder.read(variable));
        }
        let mask = self.masks[&plan.mask_owner];
        for (phi, variable) in self.variables_of(block) {
            match self.version.lanes.packs.by_leader.contains_key(&phi) {
                true => self.values.define_pack(phi, builder.read(variable)),
                false => self.values.define(phi, builder.read(variable)),
            }
        }
        match plan.skip {
            Skip::Never => {}
            Skip::Sometimes => _ = builder.branch_if(self.values.simd.any(mask), self.next(block, &[])),
            Skip::Mostly => builder.unlikely(self.values.simd.any(mask), self.next(block, &[])),
        }
        for later in &self.dominated[block] {
            let phis = self.variables_of(*later).into_iter().map(|(_, variable)| variable);
            for variable in phis.chain(self.mask_variables.get(later).copied()) {
                builder.store(variable.allocated_type().zero(), variable);
            }
        }
        mask
    }

    fn leave(&mut self, block: ir::Block, mask: Value, copy: CodeCopy) {
        let (builder, function) = (self.runtime.builder, self.values.function);
        match (function.op(function.terminator(block)), self.version.blocks[block].branching) {
            (&Op::Branch { condition, targets, .. }, Branching::Divergent) => {
                // From the negated condition, LLVM would make a second comparison.
                let taken = builder.and(mask, self.values.vector(condition));
                self.send(block, targets[0], taken, mask);
                self.send(block, targets[1], builder.xor(mask, taken), mask);
                builder.jump(self.next(block, &targets));
            }
            (&Op::Branch { condition, targets, .. }, Branching::Speculated(edge)) => {
                let bailout = copy.bailout.expect("a guard in the speculative version");
                test_condition(self.active(mask), condition, edge == 0, bailout);
                self.send_all(block, targets[edge], mask);
            }
            (&Op::Branch { condition, targets, rare }, Branching::Together) => {
                let (condition, otherwise) = (self.values.scalar(condition), builder.new_block(""));
                match rare {
                    None => _ = builder.branch_if(condition, otherwise),
                    Some(0) => builder.unlikely(condition, otherwise),
                    Some(_) => builder.likely(condition, otherwise),
                }
                self.send_all(block, targets[0], mask);
                builder.at_end(otherwise);
                self.send_all(block, targets[1], mask);
            }
            (&Op::Repeat(header), _) => {
                self.runtime.poll_stop_flag();
                self.send_all(block, header, mask);
            }
            (&Op::Jump(target), _) => self.send_all(block, target, mask),
            _ => builder.jump(self.next(block, &[])),
        }
    }

    /// Where the vector goes once this block's lanes have gone to `targets`.
    fn next(&mut self, block: ir::Block, targets: &[ir::Block]) -> Block {
        self.version.blocks[block].next(targets).map_or(self.done, |next| self.start(next))
    }

    fn send_all(&mut self, from: ir::Block, to: ir::Block, mask: Value) {
        self.send(from, to, mask, mask);
        self.runtime.builder.jump(self.next(from, &[to]));
    }

    /// Moves the lanes of `mask` along an edge. All that are `active` at its start write the phis, which then need not
    /// wait for the branch: a lane that gets there later writes them again.
    fn send(&self, from: ir::Block, to: ir::Block, mask: Value, active: Value) {
        let (builder, values) = (self.runtime.builder, &self.values);
        let joins_others = self.version.blocks[from].waiting.contains(&to);
        if let Some(&variable) = self.mask_variables.get(&to) {
            builder.store(if joins_others { builder.or(builder.read(variable), mask) } else { mask }, variable);
        }
        for (phi, variable) in self.variables_of(to) {
            let Op::Phi(incoming) = values.function.op(phi) else { unreachable!("a phi") };
            let edge = incoming.iter().position(|&(block, _)| block == from).expect("an edge");
            let sent = match self.version.lanes.packs.by_leader.get(&phi) {
                Some(pack) => operand_of(values, pack, edge),
                None if values.is_scalar(phi) => values.scalar(incoming[edge].1),
                None => values.vector(incoming[edge].1),
            };
            let is_blended = joins_others && !values.is_scalar(phi);
            builder.store(
                if is_blended { values.simd.blend(active, sent, builder.read(variable)) } else { sent },
                variable,
            );
        }
    }
}
