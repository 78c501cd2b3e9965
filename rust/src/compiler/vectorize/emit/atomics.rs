//! Atomic operations, none of which takes a lock.
//!
//! The lanes of a vector take effect in order. Local memory and a thread's subtotals need no atomic instruction, since
//! no other thread reaches them. A minimum, maximum or compare-and-swap that would change nothing takes effect at the
//! load that shows so.

use super::Emitter;
use super::address::{Address, LanePointers};
use super::objects::Bounds;
use crate::abi::{AtomicKind, Descriptor};
use crate::compiler::legalize::Access;
use crate::compiler::llvm::{AtomicOp, Block, Opcode, Value};
use crate::compiler::vectorize::shape::Shape;
use AtomicKind::*;
use std::mem::offset_of;

fn is_extremum(kind: AtomicKind) -> bool {
    matches!(kind, SignedMin | SignedMax | UnsignedMin | UnsignedMax)
}

/// An atomic operation, and whether another thread can reach its memory.
#[derive(Clone, Copy)]
struct Update {
    kind: AtomicKind,
    is_shared: bool,
    /// The old value need be right only if so.
    is_used: bool,
}

impl Emitter<'_, '_> {
    /// Returns each lane's old value, which need be right only if `is_used`.
    pub(super) fn atomic(
        &mut self,
        access: &Access,
        kind: AtomicKind,
        bounds: Bounds,
        address: &Address,
        is_used: bool,
        slow: Block,
    ) -> Value {
        let builder = self.builder;
        let pointers = self.check_aligned_lanes(access, bounds, address, slow);
        let update = Update { kind, is_shared: !self.is_local(access), is_used };
        if !self.plan.accumulators.iter().any(|it| Some(it.object) == access.known_object()) {
            return self.update_lanes(access, update, address, pointers);
        }
        let (shared, done) = (builder.new_block("shared"), builder.new_block(""));
        let is_privatized = self.describe(access.object, self.context.int(8), offset_of!(Descriptor, is_privatized));
        self.require(builder.ne(is_privatized, is_privatized.ty().zero()), shared);
        self.update_lanes(access, Update { is_shared: false, ..update }, address, pointers);
        builder.jump(done);
        builder.at_end(shared);
        self.update_lanes(access, update, address, pointers);
        self.fall_to(done);
        access.component.vector(self.lanes).zero()
    }

    fn update_lanes(&mut self, access: &Access, update: Update, address: &Address, pointers: LanePointers) -> Value {
        let (builder, kind, operands) = (self.builder, update.kind, self.vectors(&access.values));
        let is_uniform = self.shape(access.values[0]) == Shape::Uniform;
        match kind.identity(access.component.bits()).map(|identity| operands[0].ty().int(identity)) {
            _ if self.lanes == 1 => {
                let operands: Vec<Value> = operands.iter().map(|&operand| builder.member(operand, 0)).collect();
                self.splat(self.update(update, self.each_pointer(pointers)(0), &operands))
            }
            Some(identity) if address.index.is_none() => {
                let combine = |left, right| self.updated(kind.combining(), left, &[right]);
                let operands = self.blend(self.mask, operands[0], identity);
                let total = builder.member(self.fold(operands, 1, combine), 0);
                let old = self.splat(self.update(update, pointers.base, &[total]));
                if update.is_used {
                    self.updated(kind, old, &[self.of_earlier_lanes(operands, identity, combine)])
                } else {
                    old
                }
            }
            Some(identity) if !update.is_shared && !update.is_used && is_uniform => {
                let (partial, done, operand) =
                    (builder.new_block("partial"), builder.new_block(""), self.scalar(access.values[0]));
                self.require(self.all(self.mask), partial);
                let pointer = self.each_pointer(pointers);
                (0..self.lanes).for_each(|lane| _ = self.update(update, pointer(lane), &[operand]));
                builder.jump(done);
                builder.at_end(partial);
                self.for_each_lane(self.mask, pointers, |_, pointer| _ = self.update(update, pointer, &[operand]));
                self.fall_to(done);
                identity
            }
            // An inactive lane has a pointer in bounds, and with this operand changes nothing there.
            Some(identity) if !update.is_shared && !update.is_used => {
                let (row, indices) =
                    (self.spill(&[self.blend(self.mask, operands[0], identity)])[0], self.spill_indices(pointers));
                // Memory hands scalars over faster than a vector register, while stores keep its ports busy.
                let element = |ty, row, lane| builder.load_volatile(ty, builder.index(ty, row, builder.i64(lane)));
                for lane in 0..self.lanes as i64 {
                    let pointer = self.lane_pointer(pointers, element(pointers.indices.ty().element(), indices, lane));
                    self.update(update, pointer, &[element(access.component, row, lane)]);
                }
                identity
            }
            _ => self.update_each(access, update, pointers, operands),
        }
    }

    fn check_aligned_lanes(
        &self,
        access: &Access,
        mut bounds: Bounds,
        address: &Address,
        otherwise: Block,
    ) -> LanePointers {
        let (builder, bytes) = (self.builder, access.bytes());
        let low_bits = |value: Value| builder.and(value, value.ty().int(bytes as i64 - 1));
        let is_aligned = |pointer| {
            builder.eq(low_bits(builder.cast(Opcode::LLVMPtrToInt, pointer, self.context.int(64))), builder.i64(0))
        };
        if self.module.known_trailing_zeros(access.offset) >= bytes.trailing_zeros() {
            // Then only a buffer's start can be misaligned, which needs no test in a loop.
            if !self.is_local(access) {
                bounds.size = builder.select(is_aligned(bounds.start), bounds.size, builder.i64(0));
            }
            return self.check_lanes(bounds, address, bytes, otherwise);
        }
        let pointers = self.check_lanes(bounds, address, bytes, otherwise);
        self.expect(is_aligned(pointers.base), otherwise);
        if !pointers.scale.is_multiple_of(bytes) {
            let ty = pointers.indices.ty();
            let offsets = builder.mul(pointers.indices, ty.int(pointers.scale as i64));
            self.expect(self.all(self.to_mask(builder.eq(low_bits(offsets), ty.zero()))), otherwise);
        }
        pointers
    }

    /// For each lane, the combination of the lanes before it.
    fn of_earlier_lanes(&self, values: Value, identity: Value, combine: impl Fn(Value, Value) -> Value) -> Value {
        let shifted = |vector, by: u64| self.builder.shuffle(identity, vector, self.lanes - by..2 * self.lanes - by);
        (0..self.lanes.trailing_zeros()).fold(shifted(values, 1), |sums, step| combine(sums, shifted(sums, 1 << step)))
    }

    fn update_each(&mut self, access: &Access, update: Update, pointers: LanePointers, mut rows: Vec<Value>) -> Value {
        let (builder, element, kind) = (self.builder, access.component, update.kind);
        let (count, done) = (rows.len(), builder.new_block(""));
        let mut changing = self.mask;
        // Loading all lanes first overlaps their cache misses, and most then have nothing to write.
        if is_extremum(kind) && update.is_shared {
            let seen = self.gather(access, pointers)[0];
            changing = self.active_where(builder.ne(self.updated(kind, seen, &rows), seen));
            rows.push(seen);
        }
        let rows = self.spill(&rows);
        let results = self.exchange_row(count as u64, element);
        self.require(self.any(changing), done);
        self.for_each_lane(changing, pointers, |lane, pointer| {
            let operand = |&row: &Value| builder.load(element, builder.index(element, row, lane));
            let old = self.update(update, pointer, &rows[..count].iter().map(operand).collect::<Vec<_>>());
            builder.store(old, builder.index(element, results, lane));
        });
        self.fall_to(done);
        builder.load(element.vector(self.lanes), results)
    }

    /// What memory holds after the operation.
    fn updated(&self, kind: AtomicKind, old: Value, operands: &[Value]) -> Value {
        let (builder, operand) = (self.builder, operands[0]);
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

    /// One operation on one address. Returns the old value.
    fn update(&self, Update { kind, is_shared, .. }: Update, pointer: Value, operands: &[Value]) -> Value {
        let (builder, ty) = (self.builder, operands[0].ty());
        if !is_shared {
            let old = builder.load(ty, pointer);
            builder.store(self.updated(kind, old, operands), pointer);
            return old;
        }
        let op = match kind {
            Add => AtomicOp::LLVMAtomicRMWBinOpAdd,
            Sub => AtomicOp::LLVMAtomicRMWBinOpSub,
            And => AtomicOp::LLVMAtomicRMWBinOpAnd,
            Or => AtomicOp::LLVMAtomicRMWBinOpOr,
            Xor => AtomicOp::LLVMAtomicRMWBinOpXor,
            Swap => AtomicOp::LLVMAtomicRMWBinOpXchg,
            CompareSwap | SignedMin | SignedMax | UnsignedMin | UnsignedMax => {
                return self.update_if_changed(kind, pointer, operands);
            }
        };
        builder.atomic(op, pointer, operands[0])
    }

    fn update_if_changed(&self, kind: AtomicKind, pointer: Value, operands: &[Value]) -> Value {
        let builder = self.builder;
        let first = builder.load_atomically(operands[0].ty(), pointer);
        let (before, retry, done) = (builder.block(), builder.new_block("retry"), builder.new_block(""));
        self.fall_to(retry);
        let old = builder.phi(operands[0].ty(), &[(first, before)]);
        let new = self.updated(kind, old, operands);
        self.require(builder.ne(new, old), done);
        let found = builder.compare_and_swap(pointer, old, new);
        old.add_incoming(found, builder.block());
        builder.branch(builder.eq(found, old), done, retry);
        builder.at_end(done);
        old
    }
}
