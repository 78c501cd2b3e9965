//! Scalar promotion: keeps `out[i] += …` in a register while its loop runs, which LLVM can't do for opaque accesses.

use super::access::Access;
use super::ops::Op;
use crate::abi::AccessKind;
use crate::compiler::llvm::{Block, Builder, Module, Opcode, Value};
use crate::compiler::tuning::LegalizeTuning;

/// Loops must be simplified. Returns whether any changed, and so is no longer in closed form.
pub fn keep_in_registers(module: &Module, function: Value, distinct_buffers: bool, tuning: &LegalizeTuning) -> bool {
    let mut changed = false;
    for body in function.blocks().into_iter().filter(|block| block.successors().contains(block)) {
        while let Some((load, store)) = find_promotable(body, distinct_buffers, tuning) {
            promote(module, body, load, store);
            changed = true;
        }
    }
    changed
}

/// The load and the store of one place that nothing else in a loop of one block can reach.
fn find_promotable(body: Block, distinct_buffers: bool, tuning: &LegalizeTuning) -> Option<(Value, Value)> {
    let instructions = body.instructions();
    let is_plain = |&it: &Value| {
        !it.is_a(Opcode::LLVMFence)
            && Op::of(it)
                .is_none_or(|op| !op.has_location() || matches!(op, Op::Access(AccessKind::Load | AccessKind::Store)))
    };
    if !instructions.iter().all(is_plain) || body.successors().iter().all(|&next| next == body) {
        return None;
    }
    let accesses: Vec<(Value, Access)> = instructions.iter().filter_map(|&it| Some((it, Access::of(it)?))).collect();
    let is_fixed = |value: Value| value.opcode().is_none() || value.block() != body;
    let pair = |(store, written): &(Value, Access)| {
        let mut sharing = accesses.iter().filter(|(_, other)| !written.is_apart_from(other, distinct_buffers));
        let [(load, read), (second, _)] = [sharing.next()?, sharing.next()?];
        let place = |it: &Access| (it.object, it.offset, it.component, it.components);
        let is_promotable = (read.kind, written.kind) == (AccessKind::Load, AccessKind::Store)
            && second == store
            && sharing.next().is_none()
            && place(read) == place(written)
            && is_fixed(read.object)
            && is_fixed(read.offset);
        (is_promotable && only_reaches(*load, *store, 0, tuning)).then_some((*load, *store))
    };
    accesses.iter().find_map(pair)
}

/// A place out of bounds reads as 0 each time, unlike a register. So nothing else may see the value.
fn only_reaches(value: Value, store: Value, depth: u32, tuning: &LegalizeTuning) -> bool {
    let passes_on = |user: Value| {
        user.block() == store.block()
            && Op::of(user).is_none()
            && !user.ty().is_void()
            && !user.is_a(Opcode::LLVMPHI)
            && only_reaches(user, store, depth + 1, tuning)
    };
    let users = value.users();
    depth < tuning.max_promotion_depth
        && users.len() <= tuning.max_promotion_users
        && users.into_iter().all(|user| user == store || passes_on(user))
}

fn promote(module: &Module, body: Block, load: Value, store: Value) {
    let builder = Builder::new(module.context());
    let before = body.predecessors().into_iter().find(|&block| block != body).expect("a preheader");
    let after = body.successors().into_iter().find(|&block| block != body).expect("an exit");
    let [read, written] = [load, store].map(|call| Access::of(call).expect("an access"));

    let first = read.build(module, builder.before(before.terminator()));
    let registers = (0..).zip(&written.values).map(|(index, &next)| {
        let start = builder.before(before.terminator()).member(first, index);
        builder.before(body.instructions()[0]).phi(read.component, &[(start, before), (next, body)])
    });
    let registers: Vec<Value> = registers.collect();
    written.build(module, builder.before(after.first_statement().expect("a terminator")));
    store.erase();
    load.users().into_iter().for_each(|user| user.replace_with(registers[user.indices()[0] as usize]));
    load.erase();
}
