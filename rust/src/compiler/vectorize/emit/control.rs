//! The item function's blocks and the edges between them.
//!
//! Masks and phis live in variables, until the function is put into SSA form. A node's variables are zeroed at its
//! dominator, which keeps their lives short.

use super::Emitter;
use super::hoist::Hoisting;
use crate::abi::{AccessKind, RuntimeCall, Space};
use crate::compiler::error::CompileError;
use crate::compiler::legalize::{Access, Id, Location, Op};
use crate::compiler::llvm::{Block, Opcode, Value};
use crate::compiler::vectorize::bets::{Bet, Claim::*};
use crate::compiler::vectorize::flow::is_divergent;
use crate::compiler::vectorize::order::Order;
use crate::compiler::vectorize::progression::Loop;
use rustc_hash::FxHashMap;
use std::ops::Range;

struct Body {
    starts: Vec<Block>,
    done: Block,
    dominated: Vec<Vec<usize>>,
    /// For each node that owns a mask, its variable, and its value once the node has begun.
    mask_variables: Vec<Option<Value>>,
    masks: Vec<Value>,
    phi_variables: FxHashMap<Value, Value>,
    in_loop: Vec<bool>,
    /// From here on, no lane gets to private memory.
    past_private: usize,
}

impl Emitter<'_, '_> {
    /// Runs one vector of work-items, and goes on after its last lane is done.
    pub(super) fn run_vector(&mut self) -> Result<(), CompileError> {
        let (builder, order, flow) = (self.builder, self.plan.order, self.plan.flow);
        let nodes = 0..order.nodes.len();
        let phis = order.nodes.iter().filter_map(|node| node.block).flat_map(Block::phis);
        let mut body = Body {
            starts: nodes.clone().map(|node| builder.new_block(&format!("node{node}."))).collect(),
            done: builder.new_block("vector.done"),
            mask_variables: nodes
                .clone()
                .map(|it| (it > 0 && flow.mask_owner(it) == it).then(|| builder.variable(self.mask_type)))
                .collect(),
            masks: vec![self.mask; nodes.len()],
            dominated: vec![Vec::new(); nodes.len()],
            in_loop: order.loop_depths().into_iter().map(|depth| depth > 0).collect(),
            past_private: past_private_accesses(order),
            phi_variables: phis.map(|phi| (phi, builder.variable(self.stand_in_type(phi)))).collect(),
        };
        (1..nodes.len()).for_each(|node| body.dominated[order.nodes[node].dominator].push(node));
        self.streams.clear();
        self.poll_for_stop();
        builder.jump(body.starts[0]);

        let mut next = 0;
        while let Some(node) = order.nodes.get(next) {
            let nodes = next..node.loop_end.unwrap_or(next) + 1;
            next = if let Some(hoisting) = node.loop_end.and_then(|_| self.plan_hoisting(nodes.clone())) {
                self.run_hoisted_loop(&mut body, nodes.clone(), &hoisting).map(|()| nodes.end)?
            } else if let Some(iterations) = node.loop_end.and_then(|_| self.plan_unrolling(&nodes, None)) {
                builder.at_end(body.starts[next]);
                self.run_unrolled(&mut body, nodes.clone(), iterations).map(|()| nodes.end)?
            } else {
                self.run_node(&mut body, next).map(|()| next + 1)?
            };
        }
        builder.at_end(body.done);
        self.mask = body.masks[0];
        Ok(())
    }

    fn run_node(&mut self, body: &mut Body, node: usize) -> Result<(), CompileError> {
        self.builder.at_end(body.starts[node]);
        self.enter(body, node);
        match self.plan.order.nodes[node].block {
            Some(block) => block.statements().into_iter().try_for_each(|it| self.run_instruction(it))?,
            None => self.poll_for_stop(),
        }
        self.leave(body, node);
        Ok(())
    }

    /// Writes a loop without the checks that `hoisting` covers, and then with them unless the vector can start again.
    fn run_hoisted_loop(
        &mut self,
        body: &mut Body,
        nodes: Range<usize>,
        hoisting: &Hoisting,
    ) -> Result<(), CompileError> {
        let builder = self.builder;
        self.copy_budget -= hoisting.instructions;
        let way_back = self.plan.order.instructions(nodes.clone()).next().and_then(|first| self.way_back(first));
        let checked = way_back.unwrap_or_else(|| builder.new_block("checked"));
        builder.at_end(body.starts[nodes.start]);
        let mut proof = self.hoist_checks(hoisting, checked, way_back.is_none());
        self.restart = Some(checked);
        if let Some(iterations) = self.plan_unrolling(&nodes, Some(hoisting)) {
            self.run_unrolled(body, nodes.clone(), iterations)?;
        } else {
            let repeated = Loop { order: self.plan.order, shapes: self.plan.shapes, nodes: nodes.clone() };
            let first = match self.plan_widening(&repeated, hoisting) {
                Some(widening) => self.run_widened(&widening, &mut proof, &body.phi_variables)?,
                None => builder.i64(0),
            };
            let repeat = self.begin_unchecked_loop(first);
            self.run_copy(body, nodes.clone(), builder.block(), repeat)?;
        }
        (self.iteration, self.restart) = (None, None);
        if way_back.is_none() {
            body.starts[nodes.start + 1..nodes.end].fill_with(|| builder.new_block("checked"));
            self.run_copy(body, nodes, checked, checked)?;
        }
        self.hoisted.clear();
        Ok(())
    }

    /// Writes a loop's nodes once, from the block `header` on. The back edge goes to `repeat`.
    fn run_copy(
        &mut self,
        body: &mut Body,
        nodes: Range<usize>,
        header: Block,
        repeat: Block,
    ) -> Result<(), CompileError> {
        body.starts[nodes.start] = header;
        self.run_node(body, nodes.start)?;
        body.starts[nodes.start] = repeat;
        (nodes.start + 1..nodes.end).try_for_each(|node| self.run_node(body, node))
    }

    /// Writes each iteration by itself, from the current block on.
    fn run_unrolled(&mut self, body: &mut Body, nodes: Range<usize>, iterations: i64) -> Result<(), CompileError> {
        let builder = self.builder;
        for iteration in 0..iterations {
            let (header, next) = (builder.block(), builder.new_block("unrolled"));
            if iteration > 0 {
                body.starts[nodes.start + 1..nodes.end].fill_with(|| builder.new_block(""));
            }
            self.begin_unchecked_iteration(builder.i64(iteration));
            self.run_copy(body, nodes.clone(), header, next)?;
            builder.at_end(next);
        }
        self.iteration = None;
        // The last iteration has left the loop.
        builder.jump(body.done);
        Ok(())
    }

    fn enter(&mut self, body: &mut Body, node: usize) {
        let (builder, order, flow) = (self.builder, self.plan.order, self.plan.flow);
        let phis = |node: usize| order.nodes[node].block.into_iter().flat_map(Block::phis);
        if let Some(variable) = body.mask_variables[node] {
            body.masks[node] = builder.read(variable);
        }
        self.mask = body.masks[flow.mask_owner(node)];
        self.is_in_loop = body.in_loop[node];
        self.idle_lanes_are_done = flow.next(node, &[]).is_none_or(|waiting| waiting >= body.past_private);
        for phi in phis(node) {
            self.values.insert(phi, builder.read(body.phi_variables[&phi]));
        }
        if flow.needs_test(node) {
            let (is_any, skip) = (self.any(self.mask), self.next(body, node, &[]));
            match order.is_usual(node) || !order.is_usual(order.nodes[node].dominator) {
                true => self.require(is_any, skip),
                false => self.doubt(is_any, skip),
            }
        }
        for &later in &body.dominated[node] {
            for variable in phis(later).map(|phi| body.phi_variables[&phi]).chain(body.mask_variables[later]) {
                builder.store(variable.allocated_type().zero(), variable);
            }
        }
    }

    fn next(&self, body: &Body, node: usize, targets: &[usize]) -> Block {
        self.plan.flow.next(node, targets).map_or(body.done, |next| body.starts[next])
    }

    fn leave(&self, body: &Body, node: usize) {
        let (builder, order) = (self.builder, self.plan.order);
        let targets = &order.nodes[node].successors[..];
        let condition = order.nodes[node].block.and_then(|block| block.terminator().condition());
        let send_all = |target: usize| {
            self.send(body, node, target, self.mask);
            builder.jump(self.next(body, node, &[target]));
        };
        match (targets, condition) {
            ([], _) => builder.jump(self.next(body, node, &[])),
            (&[if_true, if_false], Some(condition)) if is_divergent(order, self.plan.shapes, node) => {
                let condition = self.vector(condition);
                self.send(body, node, if_true, builder.and(self.mask, condition));
                self.send(body, node, if_false, builder.and(self.mask, builder.not(condition)));
                builder.jump(self.next(body, node, targets));
            }
            (&[if_true, if_false], Some(condition)) if if_true != if_false => {
                let otherwise = builder.new_block("");
                let branch = order.nodes[node].block.expect("a branch").terminator();
                let condition = if self.plan.shapes.bets_against(branch) {
                    self.test_bet_against(branch)
                } else {
                    self.scalar(condition)
                };
                match branch.rare_edge() {
                    None => self.require(condition, otherwise),
                    Some(0) => self.doubt(condition, otherwise),
                    Some(_) => self.expect(condition, otherwise),
                }
                send_all(if_true);
                builder.at_end(otherwise);
                send_all(if_false);
            }
            _ => send_all(targets[0]),
        }
    }

    /// Moves the lanes of `mask` along an edge.
    fn send(&self, body: &Body, from: usize, to: usize, mask: Value) {
        let (builder, nodes) = (self.builder, &self.plan.order.nodes);
        let joins = self.plan.flow.joins(from, to);
        if let Some(variable) = body.mask_variables[to] {
            builder.store(if joins { builder.or(builder.read(variable), mask) } else { mask }, variable);
        }
        // A header's phis get their values at the latch, on the way to the node that ends the loop.
        let Some(source) = nodes[from].block else { return };
        let target = nodes[to].block.or_else(|| nodes[nodes[to].successors[0]].block).expect("a header");
        for phi in target.phis() {
            let (value, _) = phi.incoming().into_iter().find(|&(_, block)| block == source).expect("an edge");
            let variable = body.phi_variables[&phi];
            let stand_in = match self.shape(phi).is_exact() {
                true => self.scalar(value),
                false if joins => self.blend(mask, self.vector(value), builder.read(variable)),
                false => self.vector(value),
            };
            builder.store(stand_in, variable);
        }
    }

    pub(super) fn poll_for_stop(&self) {
        if self.plan.spec.interruptible || self.plan.item.runtime_calls.contains(&RuntimeCall::Trap) {
            self.expect(self.builder.eq(self.stop_flag(), self.context.int(8).zero()), self.exit);
        }
    }

    pub(super) fn run_instruction(&mut self, instruction: Value) -> Result<(), CompileError> {
        let constant = |index| instruction.operand(index).as_int().expect("a constant") as u64;
        let bet = self.plan.shapes.bet(instruction).inspect(|&bet| self.test_bet(bet));
        let result = match Op::of(instruction) {
            Some(Op::Access(kind)) => {
                let components = self.access(instruction);
                self.restart = self.restart.filter(|_| kind == AccessKind::Load);
                self.components.insert(instruction, components);
                return Ok(());
            }
            Some(Op::Barrier) => {
                self.barrier(Location::of(instruction).line.into());
                return Ok(());
            }
            Some(Op::Yield) => {
                self.yield_turn();
                return Ok(());
            }
            Some(Op::RuntimeCall) => {
                self.restart = None;
                self.notify(Location::of(instruction).line, &instruction.operands())
            }
            Some(Op::Id) => self.builder.resize(self.ids[&Id::of(instruction).code()], instruction.ty().bits(), false),
            Some(Op::Argument) => self.field(instruction.ty(), constant(0)),
            Some(Op::Address) => self.object_address(instruction.operand(0)),
            Some(op) => return Err(CompileError::UnsupportedOperation(format!("{op:?}"))),
            None if instruction.is_a(Opcode::LLVMFence) => {
                self.builder.fence(instruction.ordering());
                return Ok(());
            }
            None if instruction.intrinsic().as_deref() == Some("llvm.assume") => return Ok(()),
            None if instruction.is_a(Opcode::LLVMExtractValue) => {
                self.components[&instruction.operand(0)][instruction.indices()[0] as usize]
            }
            None if let Some(Bet { spaced, claim: AtMost(_) | AtLeast(_) | Is(..), .. }) = bet => self.scalar(spaced),
            None => self.compute(instruction)?,
        };
        self.define(instruction, result);
        Ok(())
    }
}

fn past_private_accesses(order: &Order) -> usize {
    let has_any =
        |node: usize| order.instructions(node..node + 1).filter_map(Access::of).any(|it| it.space == Space::Private);
    let Some(last) = (0..order.nodes.len()).rfind(|&node| has_any(node)) else { return 0 };
    order.loops().find(|nodes| nodes.contains(&last)).map_or(last + 1, |outermost| outermost.end)
}
