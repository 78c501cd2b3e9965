//! What is known of an access's object, and whether the access is sure to lie inside it.

use super::context::VersionContext;
use crate::abi::{Geometry, Space, Storage, UNTRACED_OBJECT};
use crate::compiler::analysis::range::Ranges;
use crate::compiler::ir::{Access, Value};

/// The storage that every object that the access may reach has.
pub fn storage(context: &VersionContext, access: &Access) -> Option<Storage> {
    let mut all = access.possible_objects.iter().map(|&index| context.objects[index].storage);
    all.next().filter(|&first| all.all(|other| other == first))
}

/// The access's own space doesn't tell, since a cast can put another object behind a `__local` pointer.
pub fn is_local(context: &VersionContext, access: &Access) -> bool {
    access.possible_objects.iter().all(|&index| context.objects[index].space == Space::Local)
}

/// Whether all lanes have one object, in which the access can succeed.
pub fn has_bounds(context: &VersionContext, access: &Access) -> bool {
    let can_succeed = match storage(context, access) {
        Some(Storage::Private { .. }) if access.space == Space::Private => !access.is_atomic(),
        _ if access.space == Space::Private => false,
        Some(Storage::None) => false,
        Some(Storage::Constant { .. }) => !access.kind.writes(),
        _ => true,
    };
    can_succeed && context.is_uniform(access.object) && !access.possible_objects.contains(&UNTRACED_OBJECT)
}

pub fn object_bytes(context: &VersionContext, access: &Access) -> Option<u64> {
    match storage(context, access)? {
        Storage::Local { bytes } | Storage::Constant { bytes } | Storage::Private { bytes, .. } => Some(bytes),
        Storage::None | Storage::Argument | Storage::LocalLike(_) => None,
    }
}

/// Of an integer without a sign, in every lane, active or not.
pub fn upper_bound(context: &VersionContext, value: Value) -> u64 {
    let geometry = context.geometry;
    let group_extent = context.request.spec.local_size.map(|local| {
        let mut extent = if geometry == Geometry::PackedGroups { geometry.group_extent(local) } else { local };
        let along = geometry.dimensions()[0];
        extent[along] = extent[along].next_multiple_of(context.lanes as usize);
        extent.map(|size| size as u64)
    });
    Ranges { function: context.function, group_extent }.upper_bound(value)
}

/// Whether every lane is in bounds, active or not.
pub fn is_proved(context: &VersionContext, access: &Access) -> bool {
    let highest = || upper_bound(context, access.offset);
    has_bounds(context, access)
        && object_bytes(context, access).is_some_and(|bytes| highest().saturating_add(access.bytes()) <= bytes)
}
