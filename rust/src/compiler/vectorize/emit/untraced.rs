//! Finds the memory of an access whose object differs by lane, or is known only by an address.

use super::Emitter;
use super::address::LanePointers;
use crate::abi::{AccessKind, Descriptor, Space, Storage, UNTRACED_OBJECT};
use crate::compiler::legalize::Access;
use crate::compiler::llvm::{Block, Opcode};
use std::mem::offset_of;

/// Each costs a comparison of all lanes. Any further ones are left to the slow path.
const MOST_TRIED_OBJECTS: usize = 8;

impl Emitter<'_, '_> {
    /// The objects that are worth trying before the slow path.
    pub(super) fn likely_objects(&self, access: &Access) -> Vec<usize> {
        let (possible, objects) = (access.possible_objects(), &self.plan.item.objects);
        if access.space == Space::Private || matches!(access.kind, AccessKind::Atomic(_)) {
            return Vec::new();
        }
        let is_likely = |index: &usize| {
            (possible.contains(index) || possible.contains(&UNTRACED_OBJECT))
                && objects[*index].space == access.space
                && objects[*index].storage != Storage::None
        };
        (0..objects.len()).filter(is_likely).take(MOST_TRIED_OBJECTS).collect()
    }

    /// Goes on if each active lane is inside one of `candidates`. An inactive lane points into the exchange area.
    pub(super) fn find_lanes(&mut self, access: &Access, candidates: &[usize], otherwise: Block) -> LanePointers {
        let (builder, word) = (self.builder, self.context.int(64));
        let (objects, offsets) = (self.vector(access.object), self.vector(access.offset));
        let is_object = |index: usize| builder.eq(objects, objects.ty().int(index as i64));

        let (mut addresses, mut is_found) = (offsets, self.splat(builder.bool(false)));
        let start =
            |index: usize| self.splat(self.describe(builder.i32(index as i64), word, offset_of!(Descriptor, address)));
        let possible = access.possible_objects();
        for &index in candidates.iter().filter(|index| possible.contains(index)) {
            addresses = builder.select(is_object(index), builder.add(start(index), offsets), addresses);
        }
        for &index in candidates {
            let room = self.room(self.size_for(access, builder.i32(index as i64)), access.bytes());
            let is_inside = builder.ult(builder.sub(addresses, start(index)), self.splat(room));
            let may_be_inside = builder.or(is_object(index), is_object(UNTRACED_OBJECT));
            is_found = builder.or(is_found, builder.and(may_be_inside, is_inside));
        }
        self.expect(builder.not(self.any(self.active_where(builder.not(is_found)))), otherwise);

        self.exchange_row(access.components, word);
        let base = self.exchange_row(0, word);
        let distances = builder.sub(addresses, self.splat(builder.cast(Opcode::LLVMPtrToInt, base, word)));
        LanePointers { base, indices: self.blend(self.mask, distances, distances.ty().zero()), scale: 1 }
    }
}
