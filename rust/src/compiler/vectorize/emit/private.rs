//! Accesses to the private objects that stay in memory, of which each lane has a copy.

use super::Emitter;
use super::address::{Address, LanePointers};
use super::objects::Bounds;
use crate::abi::Storage;
use crate::compiler::legalize::Access;
use crate::compiler::llvm::{Block, Opcode, Value};

/// Up to this many elements, trying each of them beats a gather or a scatter.
const MOST_TRIED_ELEMENTS: u64 = 10;

impl Emitter<'_, '_> {
    pub(super) fn access_private(
        &mut self,
        access: &Access,
        bounds: Bounds,
        address: &Address,
        slow: Block,
    ) -> Vec<Value> {
        let builder = self.builder;
        let Some(Storage::Private { bytes, granule }) = self.storage(access) else { unreachable!("a private object") };
        let is_interleaved = granule < bytes || granule == access.component_bytes();
        let row_bytes = granule * self.lanes;
        let row = |first: Value, index: u64| builder.offset_by(first, index * row_bytes);
        let component = Access { components: 1, ..access.clone() };
        let value = |index: u64| access.values.get(index as usize).copied();

        if is_interleaved && address.index.is_none() {
            self.check_one(bounds, address.common, access.bytes(), slow);
            let first = builder.offset(bounds.start, builder.mul(address.common, builder.i64(self.lanes as i64)));
            let mask = if self.idle_lanes_are_done { self.mask_type.int(-1) } else { self.mask };
            return (0..access.components)
                .filter_map(|it| self.access_row(access, row(first, it), value(it), mask))
                .collect();
        }

        // Checked offsets are small, so 32 bits hold them.
        let checked = self.check_lanes(bounds, address, access.bytes(), slow);
        let integer = |pointer| builder.cast(Opcode::LLVMPtrToInt, pointer, self.context.int(64));
        let common = builder.resize(builder.sub(integer(checked.base), integer(bounds.start)), 32, false);
        let indices = builder.resize(checked.indices, 32, false);
        let offsets = builder.add(builder.mul(indices, indices.ty().int(checked.scale as i64)), self.splat(common));

        if is_interleaved && access.components == 1 && bytes / granule <= MOST_TRIED_ELEMENTS {
            let tried = (0..bytes / granule).filter_map(|element| {
                let lanes = self.active_where(builder.eq(offsets, offsets.ty().int((element * granule) as i64)));
                Some((lanes, self.access_row(access, row(bounds.start, element), value(0), lanes)?))
            });
            let chosen = tried.reduce(|(_, other), (lanes, found)| (lanes, self.blend(lanes, found, other)));
            return chosen.into_iter().map(|(_, read)| read).collect();
        }

        let spread = builder.mul(offsets, offsets.ty().int(if is_interleaved { self.lanes as i64 } else { 1 }));
        let indices = builder.add(spread, self.counting(builder.i32(0), granule as i64));
        let from = |base| LanePointers { base, indices, scale: 1 };
        if !is_interleaved {
            return self.gather_or_scatter(access, from(bounds.start), &access.values);
        }
        (0..access.components)
            .flat_map(|it| self.gather_or_scatter(&component, from(row(bounds.start, it)), value(it).as_slice()))
            .collect()
    }

    /// Reads one element of all lanes, or else writes `value` to it in the lanes of `mask`.
    fn access_row(&self, access: &Access, row: Value, value: Option<Value>, mask: Value) -> Option<Value> {
        let Some(value) = value else { return Some(self.builder.load(access.component.vector(self.lanes), row)) };
        self.store_blended(self.vector(value), row, mask);
        None
    }
}
