//! Atomic operations, none of which takes a lock.
//!
//! The lanes of a vector take effect in order. A minimum, maximum or compare-and-swap that would change nothing takes
//! effect at the load that shows so.

use super::context::AccessContext;
use super::gather_scatter::gather_component;
use super::pointers::LanePointers;
use crate::abi::AtomicKind::{self, *};
use crate::abi::Descriptor;
use crate::compiler::codegen::active::Active;
use crate::compiler::codegen::branches::Branches;
use crate::compiler::codegen::ordering::around_filtered_update;
use crate::compiler::llvm::{AtomicOp, Builder, Value};
use crate::compiler::plan::{AtomicPlan, Update};
use std::mem::offset_of;

/// Returns each lane's old value, which need be right only if it is used. The pointers are checked.
pub fn update_atomically(context: AccessContext, plan: AtomicPlan, pointers: LanePointers) -> Value {
    let Active { builder, simd, values, runtime, .. } = context.active;
    let update = |is_shared, how| {
        let build = || Updater { context, plan, is_shared, pointers }.update_lanes(how);
        let is_filtered = is_shared && (plan.kind.is_extremum() || plan.kind == CompareSwap);
        if is_filtered { around_filtered_update(context.active, build) } else { build() }
    };
    let (shared, unshared) = match (plan.shared, plan.unshared) {
        (Some(shared), Some(unshared)) => (shared, unshared),
        (shared, unshared) => return update(shared.is_some(), shared.or(unshared).expect("an update")),
    };
    let (in_buffer, done, object) =
        (builder.new_block("shared"), builder.new_block(""), values.scalar(context.access.object));
    let is_privatized =
        runtime.launch.descriptor(object, builder.context().int(8), offset_of!(Descriptor, is_privatized));
    builder.branch_if(builder.ne(is_privatized, is_privatized.ty().zero()), in_buffer);
    update(false, unshared);
    builder.jump(done);
    builder.at_end(in_buffer);
    update(true, shared);
    builder.fall_to(done);
    context.component().vector(simd.lanes).zero()
}

struct Updater<'a> {
    context: AccessContext<'a>,
    plan: AtomicPlan,
    /// Whether another thread can reach the memory.
    is_shared: bool,
    pointers: LanePointers,
}

impl Updater<'_> {
    fn update_lanes(&self, how: Update) -> Value {
        let (Active { builder, simd, values, .. }, access) = (self.context.active, self.context.access);
        match how {
            Update::OneLane => {
                let operands: Vec<Value> = access.values.iter().map(|&it| values.scalar(it)).collect();
                return simd.splat(self.update(self.pointers.by_lane(simd)(0), &operands));
            }
            Update::Combined => return self.combined(),
            Update::Loop => return self.in_loop(self.context.active.mask, self.context.operand_vectors()),
            Update::FilteredLoop => {
                let (operands, seen) = (self.context.operand_vectors(), gather_component(self.context, self.pointers));
                let changes = builder.ne(updated(builder, self.plan.kind, seen, &operands), seen);
                // The other lanes have the value that they have seen as their result.
                return self.in_loop(self.context.active.lanes_where(changes), [operands, vec![seen]].concat());
            }
            Update::Unrolled => self.unrolled(values.scalar(access.values[0])),
            Update::UnrolledWithIdentity => self.unrolled_with_identity(),
        }
        self.identities()
    }

    fn identities(&self) -> Value {
        let identity = self.plan.kind.identity(self.context.access.component_bits).expect("an identity");
        self.context.component().vector(self.context.active.simd.lanes).int(identity)
    }

    /// The operand of each active lane. The others change nothing with theirs.
    fn masked_operands(&self) -> Value {
        let Active { simd, values, mask, .. } = self.context.active;
        simd.blend(mask, values.vector(self.context.access.values[0]), self.identities())
    }

    fn combined(&self) -> Value {
        let (Active { builder, simd, .. }, kind, operands) =
            (self.context.active, self.plan.kind, self.masked_operands());
        let combine = |left, right| updated(builder, kind.combining(), left, &[right]);
        let old = simd.splat(self.update(self.pointers.base, &[simd.reduce(operands, combine)]));
        if !self.plan.is_used {
            return old;
        }
        // An exclusive prefix scan gives what the lanes before each one have done.
        let shifted =
            |vector, by: u64| builder.shuffle(self.identities(), vector, simd.lanes - by..2 * simd.lanes - by);
        let earlier =
            (0..simd.lanes.ilog2()).fold(shifted(operands, 1), |sums, step| combine(sums, shifted(sums, 1 << step)));
        updated(builder, kind, old, &[earlier])
    }

    fn unrolled(&self, operand: Value) {
        let active @ Active { builder, simd, mask, .. } = self.context.active;
        let (partial, done) = (builder.new_block("partial"), builder.new_block(""));
        builder.branch_if(simd.all(mask), partial);
        (0..simd.lanes).map(self.pointers.by_lane(simd)).for_each(|pointer| _ = self.update(pointer, &[operand]));
        builder.jump(done);
        builder.at_end(partial);
        self.pointers.for_each(active, mask, |_, pointer| _ = self.update(pointer, &[operand]));
        builder.fall_to(done);
    }

    fn unrolled_with_identity(&self) {
        let (Active { builder, simd, runtime, .. }, pointers) = (self.context.active, self.pointers);
        let (operands, indices) =
            (runtime.spill.put(&[self.masked_operands()])[0], runtime.spill.put_indices(pointers.indices));
        // Memory hands scalars over faster than a vector register does, and only a volatile load stays a load.
        let element = |ty, row, lane| builder.load_volatile(ty, builder.index(ty, row, builder.i64(lane)));
        for lane in 0..simd.lanes as i64 {
            let pointer = pointers.at(builder, element(pointers.indices.ty().element(), indices, lane));
            self.update(pointer, &[element(self.context.component(), operands, lane)]);
        }
    }

    /// `vectors` are the operands, perhaps followed by the results of the lanes outside `lanes`.
    fn in_loop(&self, lanes: Value, vectors: Vec<Value>) -> Value {
        let (active @ Active { builder, simd, runtime, .. }, element) = (self.context.active, self.context.component());
        let (rows, count, done) =
            (runtime.spill.put(&vectors), self.context.access.values.len(), builder.new_block(""));
        let results = runtime.spill.row(count as u64, element);
        builder.branch_if(simd.any(lanes), done);
        self.pointers.for_each(active, lanes, |lane, pointer| {
            let operand = |&row: &Value| builder.load(element, builder.index(element, row, lane));
            let old = self.update(pointer, &rows[..count].iter().map(operand).collect::<Vec<_>>());
            builder.store(old, builder.index(element, results, lane));
        });
        builder.fall_to(done);
        builder.load(element.vector(simd.lanes), results)
    }

    /// One operation on one address. Returns the old value.
    fn update(&self, pointer: Value, operands: &[Value]) -> Value {
        let (builder, kind) = (self.context.active.builder, self.plan.kind);
        if !self.is_shared {
            let old = builder.load(operands[0].ty(), pointer);
            builder.store(updated(builder, kind, old, operands), pointer);
            return old;
        }
        let op = match kind {
            Add => AtomicOp::LLVMAtomicRMWBinOpAdd,
            Sub => AtomicOp::LLVMAtomicRMWBinOpSub,
            And => AtomicOp::LLVMAtomicRMWBinOpAnd,
            Or => AtomicOp::LLVMAtomicRMWBinOpOr,
            Xor => AtomicOp::LLVMAtomicRMWBinOpXor,
            Swap => AtomicOp::LLVMAtomicRMWBinOpXchg,
            SignedMin => AtomicOp::LLVMAtomicRMWBinOpMin,
            SignedMax => AtomicOp::LLVMAtomicRMWBinOpMax,
            UnsignedMin => AtomicOp::LLVMAtomicRMWBinOpUMin,
            UnsignedMax => AtomicOp::LLVMAtomicRMWBinOpUMax,
            CompareSwap => return swap_if_changed(builder, kind, pointer, operands),
        };
        match (kind.is_extremum(), self.context.active.runtime.target.has_atomic_extremum) {
            (false, _) => builder.atomic(op, pointer, operands[0]),
            (true, true) => update_if_changed(builder, kind, op, pointer, operands[0]),
            (true, false) => swap_if_changed(builder, kind, pointer, operands),
        }
    }
}

/// What memory holds after the operation.
fn updated(builder: &Builder, kind: AtomicKind, old: Value, operands: &[Value]) -> Value {
    let operand = operands[0];
    match kind {
        Add => builder.add(old, operand),
        Sub => builder.sub(old, operand),
        And => builder.and(old, operand),
        Or => builder.or(old, operand),
        Xor => builder.xor(old, operand),
        SignedMin => builder.apply("llvm.smin", &[old, operand]),
        SignedMax => builder.apply("llvm.smax", &[old, operand]),
        UnsignedMin => builder.apply("llvm.umin", &[old, operand]),
        UnsignedMax => builder.apply("llvm.umax", &[old, operand]),
        Swap => operand,
        CompareSwap => builder.select(builder.eq(old, operand), operands[1], old),
    }
}

/// A write would take the cache line from the other threads, so a load comes first. Returns the old value.
fn update_if_changed(builder: &Builder, kind: AtomicKind, op: AtomicOp, pointer: Value, operand: Value) -> Value {
    let seen = builder.load_atomically(operand.ty(), pointer);
    let (before, done) = (builder.block(), builder.new_block(""));
    builder.branch_if(builder.ne(updated(builder, kind, seen, &[operand]), seen), done);
    let replaced = (builder.atomic(op, pointer, operand), builder.block());
    builder.fall_to(done);
    builder.phi(seen.ty(), &[(seen, before), replaced])
}

/// A compare-and-swap loop that writes only what differs. Returns the old value.
fn swap_if_changed(builder: &Builder, kind: AtomicKind, pointer: Value, operands: &[Value]) -> Value {
    let first = builder.load_atomically(operands[0].ty(), pointer);
    let (before, retry, done) = (builder.block(), builder.new_block("retry"), builder.new_block(""));
    builder.fall_to(retry);
    let old = builder.phi(first.ty(), &[(first, before)]);
    let new = updated(builder, kind, old, operands);
    builder.branch_if(builder.ne(new, old), done);
    let found = builder.compare_and_swap(pointer, old, new);
    old.add_incoming(found, builder.block());
    builder.branch(builder.eq(found, old), done, retry);
    builder.at_end(done);
    old
}
