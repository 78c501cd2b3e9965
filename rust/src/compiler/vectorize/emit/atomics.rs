//! Atomic operations, none of which takes a lock.
//!
//! The lanes of a vector take effect in order. One thread runs a whole group, so local memory needs no atomic
//! instruction. A minimum, maximum or compare-and-swap that would change nothing takes effect at the load that
//! shows so.

use super::Emitter;
use super::address::{Address, LanePointers};
use super::objects::Bounds;
use crate::compiler::layout::{AtomicKind, Space};
use crate::compiler::llvm::{AtomicOp, Block, Opcode, Type, Value};
use crate::compiler::middle::Access;
use AtomicKind::*;

fn is_extremum(kind: AtomicKind) -> bool {
    matches!(kind, SignedMin | SignedMax | UnsignedMin | UnsignedMax)
}

/// The operand that changes nothing, where operands can be combined beforehand.
fn identity(kind: AtomicKind, ty: Type) -> Option<Value> {
    let lowest = i64::MIN >> (64 - ty.bits());
    Some(ty.int(match kind {
        Add | Sub | Or | Xor | UnsignedMax => 0,
        And | UnsignedMin => -1,
        SignedMin => !lowest,
        SignedMax => lowest,
        Swap | CompareSwap => return None,
    }))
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
        let pointers = self.check_lanes(bounds, address, access.bytes(), slow);
        self.check_alignment(pointers, access.bytes(), slow);
        let operands = self.vectors(&access.values);
        match identity(kind, operands[0].ty()) {
            _ if self.lanes == 1 => {
                let operands: Vec<Value> = operands.iter().map(|&operand| builder.member(operand, 0)).collect();
                self.splat(self.update(kind, access.space, self.each_pointer(pointers)(0), &operands))
            }
            Some(identity) if address.index.is_none() => {
                let combining = if kind == Sub { Add } else { kind };
                let combine = |left, right| self.updated(combining, left, &[right]);
                let operands = self.blend(self.mask, operands[0], identity);
                let total = builder.member(self.fold(operands, 1, combine), 0);
                let old = self.splat(self.update(kind, access.space, pointers.base, &[total]));
                if is_used {
                    self.updated(kind, old, &[self.of_earlier_lanes(operands, identity, combine)])
                } else {
                    old
                }
            }
            // An inactive lane has a pointer in bounds, and with this operand changes nothing there.
            Some(identity) if self.is_local(access) && !is_used => {
                let (operands, pointer) = (self.blend(self.mask, operands[0], identity), self.each_pointer(pointers));
                for lane in 0..self.lanes {
                    self.update(kind, Space::Local, pointer(lane), &[builder.member(operands, lane)]);
                }
                identity
            }
            _ => self.update_each(access, kind, pointers, operands),
        }
    }

    fn check_alignment(&self, pointers: LanePointers, bytes: u64, otherwise: Block) {
        let builder = self.builder;
        let low_bits = |value: Value| builder.and(value, value.ty().int(bytes as i64 - 1));
        let base = builder.cast(Opcode::LLVMPtrToInt, pointers.base, self.context.int(64));
        self.expect(builder.eq(low_bits(base), builder.i64(0)), otherwise);
        if !pointers.scale.is_multiple_of(bytes) {
            let ty = pointers.indices.ty();
            let offsets = builder.mul(pointers.indices, ty.int(pointers.scale as i64));
            self.expect(self.all(self.to_mask(builder.eq(low_bits(offsets), ty.zero()))), otherwise);
        }
    }

    /// For each lane, the combination of the lanes before it.
    fn of_earlier_lanes(&self, values: Value, identity: Value, combine: impl Fn(Value, Value) -> Value) -> Value {
        let shifted = |vector, by: u64| self.builder.shuffle(identity, vector, self.lanes - by..2 * self.lanes - by);
        (0..self.lanes.trailing_zeros()).fold(shifted(values, 1), |sums, step| combine(sums, shifted(sums, 1 << step)))
    }

    fn update_each(
        &mut self,
        access: &Access,
        kind: AtomicKind,
        pointers: LanePointers,
        mut rows: Vec<Value>,
    ) -> Value {
        let (builder, element) = (self.builder, access.component);
        let (count, done) = (rows.len(), builder.new_block(""));
        let mut changing = self.mask;
        // Loading all lanes first overlaps their cache misses, and most then have nothing to write.
        if is_extremum(kind) && access.space == Space::Global {
            let seen = self.gather(access, pointers)[0];
            changing = self.active_where(builder.ne(self.updated(kind, seen, &rows), seen));
            rows.push(seen);
        }
        let rows = self.spill(&rows);
        let results = self.exchange_row(count as u64, element);
        self.require(self.any(changing), done);
        self.for_each_lane(changing, pointers, |lane, pointer| {
            let operand = |&row: &Value| builder.load(element, builder.index(element, row, lane));
            let old = self.update(kind, access.space, pointer, &rows[..count].iter().map(operand).collect::<Vec<_>>());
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
    fn update(&self, kind: AtomicKind, space: Space, pointer: Value, operands: &[Value]) -> Value {
        let (builder, ty) = (self.builder, operands[0].ty());
        if space == Space::Local {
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
