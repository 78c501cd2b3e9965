//! Where the object of an access lies, and how large it is.

use super::Emitter;
use crate::abi::{AccessKind, Descriptor, Geometry, Space, Storage, UNTRACED_OBJECT};
use crate::compiler::legalize::Access;
use crate::compiler::llvm::Value;
use crate::compiler::vectorize::bounds::upper_bound;
use crate::compiler::vectorize::shape::Shape;
use std::mem::offset_of;

/// The part of memory that an access may touch, as emitted scalars.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub start: Value,
    pub size: Value,
    /// Every lane is known to be inside, active or not.
    pub is_proved: bool,
}

impl Emitter<'_, '_> {
    /// The storage that every object that the access may reach has.
    pub(super) fn storage(&self, access: &Access) -> Option<Storage> {
        let mut all = access.possible_objects().into_iter().map(|index| self.plan.item.objects[index].storage);
        all.next().filter(|&first| all.all(|other| other == first))
    }

    /// A cast can put another object behind a `__local` pointer.
    pub(super) fn is_local(&self, access: &Access) -> bool {
        access.possible_objects().into_iter().all(|index| self.plan.item.objects[index].space == Space::Local)
    }

    /// Whether all lanes have one object, in which the access can succeed.
    pub(super) fn has_bounds(&self, access: &Access) -> bool {
        let is_possible = match self.storage(access) {
            Some(Storage::Private { .. }) if access.space == Space::Private => {
                !matches!(access.kind, AccessKind::Atomic(_))
            }
            _ if access.space == Space::Private => false,
            Some(Storage::None) => false,
            Some(Storage::Constant { .. }) => !access.kind.writes(),
            _ => true,
        };
        is_possible
            && self.shape(access.object) == Shape::Uniform
            && !access.possible_objects().contains(&UNTRACED_OBJECT)
    }

    fn fixed_size(&self, access: &Access) -> Option<u64> {
        match self.storage(access)? {
            Storage::Local { bytes } | Storage::Constant { bytes } | Storage::Private { bytes, .. } => Some(bytes),
            Storage::None | Storage::Argument => None,
        }
    }

    pub(super) fn is_proved(&self, access: &Access) -> bool {
        let spec = self.plan.spec;
        let extent = spec.local_size.map(|local| {
            let (geometry, along) = (spec.geometry, spec.geometry.dimensions()[0]);
            let mut extent = if geometry == Geometry::PackedGroups { geometry.group_extent(local) } else { local };
            extent[along] = extent[along].next_multiple_of(self.lanes as usize);
            extent.map(|size| size as u64)
        });
        let fits = |size: u64| upper_bound(access.offset, extent).saturating_add(access.bytes()) <= size;
        self.fixed_size(access).is_some_and(fits)
    }

    /// The access must have bounds.
    pub(super) fn bounds(&self, access: &Access) -> Bounds {
        let (builder, object) = (self.builder, self.scalar(access.object));
        let start = if access.space == Space::Private {
            let offset = |index: usize| builder.i64(self.frame_offsets[index] as i64);
            let choose = |other, &index: &usize| {
                builder.select(builder.eq(object, builder.i32(index as i64)), offset(index), other)
            };
            let possible = access.possible_objects();
            builder.offset(self.frame, possible[1..].iter().fold(offset(possible[0]), choose))
        } else {
            self.describe(object, self.context.pointer(), offset_of!(Descriptor, address))
        };
        let size =
            self.fixed_size(access).map_or_else(|| self.size_for(access, object), |bytes| builder.i64(bytes as i64));
        Bounds { start, size, is_proved: self.is_proved(access) }
    }

    /// The bytes of an emitted `object` that are open to this kind of access.
    pub(super) fn size_for(&self, access: &Access, object: Value) -> Value {
        let member =
            if access.kind.writes() { offset_of!(Descriptor, writable_size) } else { offset_of!(Descriptor, size) };
        self.describe(object, self.context.int(64), member)
    }
}
