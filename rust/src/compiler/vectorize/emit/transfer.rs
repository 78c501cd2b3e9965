//! Moves components between vectors and memory whose bounds are already checked.

use super::Emitter;
use super::address::LanePointers;
use crate::abi::{AccessKind, SCRATCH_OFFSET_BITS, Space, max_shuffled_stride, spill};
use crate::compiler::legalize::Access;
use crate::compiler::llvm::{Opcode, Type, Value};

impl Emitter<'_, '_> {
    pub(super) fn lane_pointer(&self, pointers: LanePointers, index: Value) -> Value {
        let element = self.context.int(8).array(pointers.scale);
        self.builder.index(element, pointers.base, self.builder.resize(index, 64, false))
    }

    pub(super) fn load(&self, access: &Access, ty: Type, pointer: Value) -> Value {
        match access.kind {
            AccessKind::Load => self.builder.load(ty, pointer),
            _ => self.builder.load_volatile(ty, pointer),
        }
    }

    /// Joins vectors of one length. The result may have further elements.
    pub(super) fn concatenate(&self, mut vectors: Vec<Value>) -> Value {
        while vectors.len() > 1 {
            let join =
                |pair: &[Value]| self.builder.shuffle(pair[0], pair[pair.len() - 1], 0..2 * pair[0].ty().count());
            vectors = vectors.chunks(2).map(join).collect();
        }
        vectors[0]
    }

    /// The components of the first lane, then those of the second, and so on.
    fn interleave(&self, components: &[Value]) -> Value {
        let count = components.len() as u64;
        let picks = (0..self.lanes).flat_map(|lane| (0..count).map(move |component| component * self.lanes + lane));
        if count == 1 { components[0] } else { self.builder.pick(self.concatenate(components.to_vec()), picks) }
    }

    /// `first_of` tells where in `all` a lane's components start.
    fn separate(&self, all: Value, components: u64, first_of: impl Fn(u64) -> u64) -> Vec<Value> {
        (0..components)
            .map(|component| self.builder.pick(all, (0..self.lanes).map(|lane| first_of(lane) + component)))
            .collect()
    }

    /// Each lane's pointer. Indices leave their vector 64 bits at a time, which takes half the moves.
    pub(super) fn each_pointer(&self, pointers: LanePointers) -> impl Fn(u64) -> Value {
        let (builder, indices) = (self.builder, pointers.indices);
        let is_paired = indices.ty().bits() == 32 && self.lanes > 1 && !indices.is_constant();
        let pairs = is_paired.then(|| builder.bitcast(indices, self.context.int(64).vector(self.lanes / 2)));
        move |lane| {
            // Where it knows that both indices are small, LLVM 22 wrongly drops the `and`.
            let half = |pairs| match builder.opaque(builder.member(pairs, lane / 2)) {
                pair if lane % 2 == 0 => builder.and(pair, builder.i64(u32::MAX.into())),
                pair => builder.lshr(pair, builder.i64(32)),
            };
            self.lane_pointer(pointers, pairs.map_or_else(|| builder.member(indices, lane), half))
        }
    }

    pub(super) fn spill_indices(&self, pointers: LanePointers) -> Value {
        let row = self.builder.offset_by(self.exchange, spill::INDICES);
        self.builder.store(pointers.indices, row);
        row
    }

    pub(super) fn gather(&self, access: &Access, pointers: LanePointers) -> Vec<Value> {
        let (builder, pointer) = (self.builder, self.each_pointer(pointers));
        if access.components == 1 {
            // x86 inserts a `float` from memory faster than an integer.
            let ty = if access.component.bits() == 32 { self.context.float() } else { access.component };
            let elements = (0..self.lanes).map(|lane| self.load(access, ty, pointer(lane)));
            return vec![
                builder.bitcast(builder.assemble(ty.vector(self.lanes), elements), access.component.vector(self.lanes)),
            ];
        }
        if let Some(length) = self.block_length(access.component, access.components) {
            return self.gather_blocks(access, length, access.components, pointer);
        }
        let load = |lane| self.load(access, access.component.vector(access.components), pointer(lane));
        let padded = access.components.next_power_of_two();
        let widened =
            (0..self.lanes).map(|lane| builder.pick(load(lane), (0..padded).map(|it| it.min(access.components - 1))));
        self.separate(self.concatenate(widened.collect()), access.components, |lane| lane * padded)
    }

    /// `readable` components may be read at each pointer, which are at least the access's.
    fn gather_blocks(&self, access: &Access, length: u64, readable: u64, pointer: impl Fn(u64) -> Value) -> Vec<Value> {
        let (builder, pointers) = (self.builder, (0..self.lanes).map(pointer).collect::<Vec<_>>());
        let blocks = (0..access.components).step_by(length as usize).flat_map(|first| {
            let count = length.min(readable - first);
            self.blocks_to_components(length, |lane| {
                let place = builder.offset_by(pointers[lane as usize], first * access.component_bytes());
                let block = self.load(access, access.component.vector(count), place);
                builder.pick(block, (0..length).map(|index| index.min(count - 1)))
            })
        });
        blocks.take(access.components as usize).collect()
    }

    /// Points inactive lanes at the exchange area, which spares a store a branch for each.
    pub(super) fn divert_idle_lanes(&mut self, access: &Access, pointers: LanePointers) -> LanePointers {
        if self.all_active() {
            return pointers;
        }
        let (builder, word) = (self.builder, self.context.int(64));
        self.exchange_row(access.components, word);
        let sink = self.exchange_row(0, word);
        // Local and private objects lie behind the exchange area, in a scratch of at most 2 GiB.
        let is_near = self.has_bounds(access) && (self.is_local(access) || access.space == Space::Private);
        let resize = |value| builder.resize(value, if is_near { SCRATCH_OFFSET_BITS } else { 64 }, false);
        let address = |pointer| builder.cast(Opcode::LLVMPtrToInt, pointer, word);
        let (start, indices) = (resize(builder.sub(address(pointers.base), address(sink))), resize(pointers.indices));
        let offsets = builder.add(builder.mul(indices, indices.ty().int(pointers.scale as i64)), self.splat(start));
        LanePointers { base: sink, indices: self.blend(self.mask, offsets, offsets.ty().zero()), scale: 1 }
    }

    /// Stores all lanes, of which later ones win.
    pub(super) fn scatter(&self, pointers: LanePointers, components: &[Value]) {
        let (builder, count) = (self.builder, components.len() as u64);
        let (pointer, component) = (self.each_pointer(pointers), components[0].ty().element());
        if let Some(length) = self.block_length(component, count) {
            let blocks: Vec<_> =
                components.chunks(length as usize).map(|it| self.components_to_blocks(length, it)).collect();
            for lane in 0..self.lanes {
                let start = pointer(lane);
                for (first, blocks) in (0..).step_by(length as usize).zip(&blocks) {
                    builder.store(blocks[lane as usize], builder.index(component, start, builder.i64(first)));
                }
            }
            return;
        }
        let all = self.interleave(components);
        for lane in 0..self.lanes {
            let value = if count == 1 {
                builder.member(all, lane)
            } else {
                builder.pick(all, lane * count..(lane + 1) * count)
            };
            builder.store(value, pointer(lane));
        }
    }

    /// The components that one wide load covers, if that is how evenly spaced lanes are best read.
    pub(super) fn shuffled_length(&self, access: &Access, stride: i64) -> Option<u64> {
        let (step, gap) =
            (stride.unsigned_abs() / access.component_bytes(), stride.unsigned_abs() % access.component_bytes());
        let is_dense = step >= access.components && step <= max_shuffled_stride(access.components);
        if stride == 0 { Some(access.components) } else { (gap == 0 && is_dense).then_some(step * self.lanes) }
    }

    /// Pointers to lanes that lie `stride` bytes apart, the lowest at `lowest`.
    fn spaced(&self, lowest: Value, stride: i64) -> LanePointers {
        let first = if stride < 0 { self.lanes as i64 - 1 } else { 0 };
        LanePointers {
            base: lowest,
            indices: self.counting(self.builder.i32(first), stride.signum()),
            scale: stride.unsigned_abs(),
        }
    }

    pub(super) fn load_run(&self, access: &Access, lowest: Value, stride: i64) -> Vec<Value> {
        let Some(length) = self.shuffled_length(access, stride) else {
            return self.gather(access, self.spaced(lowest, stride));
        };
        let step = stride.unsigned_abs() / access.component_bytes();
        let block_length = self.block_length(access.component, step).filter(|&length| step.is_multiple_of(length));
        if let Some(length) = block_length.filter(|_| access.components > 1) {
            return self.gather_blocks(access, length, step, self.each_pointer(self.spaced(lowest, stride)));
        }
        let first_of = |lane| step * if stride < 0 { self.lanes - 1 - lane } else { lane };
        self.separate(self.load(access, access.component.vector(length), lowest), access.components, first_of)
    }

    /// Never touches the gaps between lanes, nor in global memory an inactive lane's bytes.
    pub(super) fn store_run(&mut self, access: &Access, lowest: Value, stride: i64, components: &[Value]) {
        let builder = self.builder;
        let is_contiguous = stride == access.bytes() as i64;
        let is_plain = is_contiguous && access.components == 1;
        if is_plain && !self.all_active() {
            if self.plan.cpu.has_mask_registers() {
                return self.store_masked(components[0], lowest);
            }
            if access.space != Space::Global {
                return self.store_blended(components[0], lowest, self.mask);
            }
        }

        let (partial, done) = (builder.new_block("partial"), builder.new_block(""));
        self.require(self.all(self.mask), partial);
        let block_length = self.block_length(access.component, access.components);
        if is_contiguous && block_length.is_none_or(|length| !access.components.is_multiple_of(length)) {
            builder.store(self.interleave(components), lowest);
        } else {
            self.scatter(self.spaced(lowest, stride), components);
        }
        builder.jump(done);

        builder.at_end(partial);
        if is_plain && access.component_bytes() >= 4 && self.plan.cpu.has("avx2") {
            self.store_masked(components[0], lowest);
        } else if !self.all_active() {
            self.store_each_active(self.spaced(lowest, stride), components);
        }
        self.fall_to(done);
    }

    /// Rewrites the lanes outside `mask`, so no other thread may see this memory.
    pub(super) fn store_blended(&self, mut value: Value, pointer: Value, mask: Value) {
        if mask != mask.ty().int(-1) {
            // LLVM would turn a plain load and this store into a masked store, which AMD's CPUs run slowly.
            value = self.blend(mask, value, self.builder.load_volatile(value.ty(), pointer));
        }
        self.builder.store(value, pointer);
    }

    fn store_masked(&self, value: Value, pointer: Value) {
        self.builder.intrinsic("llvm.masked.store", self.context.void(), &[value, pointer, self.truths(self.mask)]);
    }

    /// A loop, which is less code than [`Emitter::scatter`].
    fn store_each_active(&mut self, pointers: LanePointers, components: &[Value]) {
        let builder = self.builder;
        let element = components[0].ty().element();
        let rows = self.spill(components);
        self.for_each_lane(self.mask, pointers, |lane, pointer| {
            for (index, &row) in (0..).zip(&rows) {
                builder.store(
                    builder.load(element, builder.index(element, row, lane)),
                    builder.index(element, pointer, builder.i32(index)),
                );
            }
        });
    }

    /// Puts vectors in rows of the exchange area, where a loop can index them.
    pub(super) fn spill(&mut self, vectors: &[Value]) -> Vec<Value> {
        let rows = (0..).zip(vectors).map(|(row, &vector)| {
            let place = self.exchange_row(row, vector.ty().element());
            self.builder.store(vector, place);
            place
        });
        rows.collect()
    }

    /// Runs `body` with the number and the pointer of each lane of `mask`, which must not be empty, in order.
    pub(super) fn for_each_lane(&self, mask: Value, pointers: LanePointers, body: impl FnOnce(Value, Value)) {
        let builder = self.builder;
        let indices = self.spill_indices(pointers);
        let (all, before, head) = (self.bits(mask), builder.block(), builder.new_block("lane"));
        self.fall_to(head);
        let left = builder.phi(all.ty(), &[(all, before)]);
        let (lane, index_type) = (self.lowest_bit(left), pointers.indices.ty().element());
        body(lane, self.lane_pointer(pointers, builder.load(index_type, builder.index(index_type, indices, lane))));
        let rest = builder.and(left, builder.sub(left, builder.i64(1)));
        left.add_incoming(rest, builder.block());
        self.require(builder.eq(rest, builder.i64(0)), head);
    }
}
