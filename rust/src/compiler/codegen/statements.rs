//! Writes one statement, by handing it to the module for its kind.

use super::active::{Active, Ids, Vector};
use super::arithmetic::compute;
use super::branches::Branches;
use super::code_copy::CodeCopy;
use super::cross_lane::across_lanes;
use super::division::divide;
use super::guards::test_guard;
use super::memory::emit_access;
use super::ordering;
use super::packs::compute_pack;
use super::runtime::Runtime;
use super::values::Values;
use crate::abi::{Space, Worker, symbol};
use crate::compiler::ir::{self, Location, Op};
use crate::compiler::llvm::Value;
use std::mem::offset_of;

/// What a statement gives.
enum Outcome {
    Nothing,
    Value(Value),
    Components(Vec<Value>),
}

pub fn emit_statement(
    runtime: &Runtime,
    vector: &Vector,
    values: &mut Values,
    mask: Value,
    copy: CodeCopy,
    it: ir::Value,
) {
    let packs = &values.plan.packs;
    if let Some(&(leader, _)) = packs.places.get(&it) {
        if it == leader {
            return values.define_pack(leader, compute_pack(values, leader, &packs.by_leader[&leader]));
        } else if !packs.needed_early.contains(&it) {
            return;
        }
    }
    match outcome(Active::new(runtime, vector, values, mask), copy, it) {
        Outcome::Nothing => {}
        Outcome::Value(result) => values.define(it, result),
        Outcome::Components(read) if read.len() == 1 && packs.by_leader.contains_key(&it) => {
            values.define_pack(it, read[0])
        }
        Outcome::Components(components) => values.define_components(it, components),
    }
}

fn outcome(active: Active, copy: CodeCopy, statement: ir::Value) -> Outcome {
    let Active { builder, values, runtime, vector, .. } = active;
    if let Some(&known) = copy.uniform_in_stretch.and_then(|known| known.get(&statement)) {
        return Outcome::Value(known);
    }
    if let Some(plan) = copy.guards.get(&statement) {
        if !plan.is_hoisted {
            test_guard(active, plan, copy.bailout.expect("a guard in the speculative version"));
        }
        if plan.guard.leaves_operand() {
            return Outcome::Value(values.scalar(plan.guard.operand));
        }
    }

    Outcome::Value(match *values.function.op(statement) {
        Op::Access(ref access) => {
            let read = emit_access(active, copy, statement);
            ordering::after_access(active, access);
            return Outcome::Components(read);
        }
        Op::Fence(ordering) => {
            builder.fence(ordering);
            return Outcome::Nothing;
        }
        Op::Barrier { flags, location } => {
            ordering::at_barrier(active, flags);
            let absent = || active.simd.bits(builder.and(vector.occupied, builder.not(active.mask)));
            vector.coroutine.inspect(|it| it.barrier(vector.column, location.line, absent));
            return Outcome::Nothing;
        }
        Op::Yield => {
            vector.coroutine.inspect(|it| it.yield_point());
            return Outcome::Nothing;
        }
        Op::Step => {
            vector.coroutine.inspect(|it| it.step());
            return Outcome::Nothing;
        }
        Op::LocalFence | Op::SubGroupBarrier(_) => return Outcome::Nothing,
        Op::CrossLane(op, value, lane) => across_lanes(active, op, value, lane),
        Op::SpaceOf(address) => space_of(active, address),
        Op::RuntimeCall { index, condition, ref arguments, location } => {
            call_runtime(active, index, condition, arguments, location)
        }
        Op::Address(object) => address_of(active, object),
        Op::Component(access, index) => values.component(access, index),
        _ if let Some(&plan) = values.plan.divisions.get(&statement) => divide(active, statement, plan),
        _ => evaluate(runtime, vector.ids, values, statement),
    })
}

/// For an id, an argument or plain arithmetic, none of which needs a mask.
pub fn evaluate(runtime: &Runtime, ids: Ids, values: &Values, statement: ir::Value) -> Value {
    let builder = runtime.builder;
    match *values.function.op(statement) {
        Op::Id(id) => builder.resize(ids.get(builder, id), values.function.ty(statement).bits(), false),
        Op::Argument(offset) => runtime.launch.argument(values.scalar_type(statement), offset),
        _ => compute(values, statement),
    }
}

fn address_of(active: Active, object: ir::Value) -> Value {
    let Active { builder, simd, values, runtime, .. } = active;
    if values.is_uniform(object) {
        return runtime.launch.address_of(values.scalar(object));
    }
    let objects = active.zero_inactive(values.vector(object));
    let addresses = (0..simd.lanes).map(|lane| runtime.launch.address_of(builder.member(objects, lane)));
    builder.assemble(builder.context().int(64).vector(simd.lanes), addresses)
}

/// A thread's local objects lie between its spill area and its frames, and private addresses are those of the first.
fn space_of(Active { builder, simd, values, runtime, .. }: Active, address: ir::Value) -> Value {
    let word = |member| simd.splat(runtime.launch.member(builder.context().int(64), member));
    let [spill, frames, frame_bytes] =
        [offset_of!(Worker, spill), offset_of!(Worker, frames), offset_of!(Worker, frame_bytes)].map(word);
    let (addresses, number) = (values.vector(address), |space: Space| simd.splat(builder.i32(space as i64)));
    let is_within = |start, bytes| builder.ule(builder.sub(addresses, start), bytes);
    let shared =
        builder.select(is_within(spill, builder.sub(frames, spill)), number(Space::Local), number(Space::Global));
    builder.select(is_within(frames, frame_bytes), number(Space::Private), shared)
}

/// Gives each lane's answer.
fn call_runtime(
    active: Active,
    index: u32,
    condition: ir::Value,
    arguments: &[ir::Value],
    location: Location,
) -> Value {
    let Active { builder, simd, values, runtime, vector, mask } = active;
    let (callers, done) = (builder.and(mask, values.vector(condition)), builder.new_block(""));
    builder.branch_if(simd.any(callers), done);
    runtime.spill.put(&values.vectors(arguments));
    let operands = [builder.i32(index.into()), builder.i32(location.line.into()), simd.bits(callers)];
    runtime.call(symbol::NOTIFY, vector.column, &operands);
    builder.fall_to(done);
    builder.load(builder.context().int(32).vector(simd.lanes), runtime.spill.objects())
}
