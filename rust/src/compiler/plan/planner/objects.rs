//! Decisions about whole objects: how the private ones are laid out, and which buffers each thread may privatize.

use crate::abi::{AccessKind, ONE_COPY, Object, Reduction, Space, Storage, UNTRACED_OBJECT};
use crate::compiler::analysis::range::Ranges;
use crate::compiler::analysis::uniform_objects::UniformObjects;
use crate::compiler::ir::{Access, Function, Op, Value};
use crate::compiler::plan::kernel::LazilyCleared;
use crate::compiler::tuning::MemoryTuning;
use std::collections::BTreeMap;

/// For each object that is accessed, what all its accesses agree on. One that gives `None` agrees with none.
fn agreed<T: Copy + PartialEq>(
    function: &Function,
    of: impl Fn(Value, &Access) -> Option<T>,
) -> BTreeMap<usize, Option<T>> {
    let mut found = BTreeMap::new();
    for (value, access) in function.accesses() {
        let own = of(value, access);
        for &object in &access.possible_objects {
            let so_far = found.entry(object).or_insert(own);
            *so_far = so_far.filter(|_| *so_far == own);
        }
    }
    found
}

/// Interleaves each private object whose accesses all have one width, and are aligned to it. An index that all lanes
/// share then reads one vector. An object that is the same in all lanes has one copy.
pub fn lay_out_objects(function: &Function, uniform: &UniformObjects) -> Vec<Object> {
    let aligned_width = |_, access: &Access| Some(access.component_bytes()).filter(|&it| it <= access.offset_alignment);
    let mut objects = function.objects.clone();
    for (index, width) in agreed(function, aligned_width) {
        if let (Storage::Private { bytes: bytes @ 1.., granule }, Some(width)) = (&mut objects[index].storage, width)
            && bytes.is_multiple_of(width)
        {
            *granule = width;
        }
    }
    for (index, object) in objects.iter_mut().enumerate() {
        if let Storage::Private { granule, .. } = &mut object.storage
            && uniform.contains(index)
        {
            *granule = ONE_COPY;
        }
    }
    objects
}

/// The large private objects of which a work-item may well write only the start, such as a stack.
pub fn lazily_cleared(function: &Function, tuning: &MemoryTuning) -> Vec<LazilyCleared> {
    // The vectors of a group have a frame each, and so can't share a mark.
    if function.any_in(function.blocks(), Op::suspends) {
        return Vec::new();
    }
    let lazy = |(object, storage): (usize, Storage)| {
        let Storage::Private { bytes, .. } = storage else { return None };
        let may_write = |it: &&Access| {
            it.kind.writes() && [object, UNTRACED_OBJECT].iter().any(|index| it.possible_objects.contains(index))
        };
        let mut writes = function.accesses().map(|(_, access)| access).filter(may_write);
        let max_store_bytes = writes.try_fold(0, |max: u64, access| {
            let is_followed = (access.kind, access.space, function.known_object(access))
                == (AccessKind::Store, Space::Private, Some(object));
            // An index that is known to go through most of the array probably does.
            let fills =
                (bytes / 2..bytes).contains(&Ranges { function, group_extent: None }.upper_bound(access.offset));
            (is_followed && !fills).then(|| max.max(access.bytes()))
        })?;
        (bytes >= tuning.min_lazily_cleared_bytes).then_some(LazilyCleared { object, max_store_bytes })
    };
    function.objects.iter().map(|object| object.storage).enumerate().filter_map(lazy).collect()
}

/// The buffers that no work-item can see into, such as a histogram. The launch's buffers must not overlap.
pub fn privatizable_reductions(function: &Function) -> Vec<Reduction> {
    let blind_update = |value: Value, access: &Access| match access.kind {
        AccessKind::Atomic(kind) if function.users(value).is_empty() && function.known_object(access).is_some() => {
            kind.identity(access.component_bits).map(|_| (kind.combining(), access.bytes()))
        }
        _ => None,
    };
    let updates = agreed(function, blind_update);
    if updates.contains_key(&UNTRACED_OBJECT) {
        return Vec::new();
    }
    let is_privatizable = |it: &Reduction| {
        // A privatized copy has another address than its buffer.
        let reveals_address = |op: &Op| matches!(*op, Op::Address(object) if function.as_int(object).is_none_or(|index| index as usize == it.object));
        let object = &function.objects[it.object];
        (object.space, object.storage) == (Space::Global, Storage::Argument)
            && matches!(it.cell_bytes, 4 | 8)
            && !function.any_in(function.blocks(), reveals_address)
    };
    let reduction =
        |(object, update): (usize, Option<_>)| update.map(|(kind, cell_bytes)| Reduction { object, kind, cell_bytes });
    updates.into_iter().filter_map(reduction).filter(is_privatizable).collect()
}
