//! Decides which accesses and barriers the runtime is told of.

use super::cursor::Cursor;
use super::repeats::{add_first_iteration_flags, updates};
use crate::abi::{AWAITS_COPIES, GLOBAL_FENCE};
use crate::abi::{Effect, FIRST_ARGUMENT_OBJECT, Probe, RuntimeCall, Space, Storage, UNTRACED_OBJECT, fence_for};
use crate::compiler::analysis::conflicts::Conflicts;
use crate::compiler::ir::{Access, Function, Location, Op, Purpose, Value};
use crate::compiler::spec::{Sanitizing, Spec};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Probes<'a> {
    launch: &'a Sanitizing,
    conflicts: Conflicts,
    /// Whether atomics may order accesses that could race.
    follows_atomics: bool,
    /// The flags with which a barrier orders all accesses that could race, and whose times matter.
    needed_fences: u64,
    /// For an access that need not be announced each time, the condition on which it is.
    conditions: FxHashMap<Value, Value>,
    /// The stores that stand for a load too.
    updates: FxHashSet<Value>,
}

impl<'a> Probes<'a> {
    pub fn new(function: &mut Function, spec: &'a Spec) -> Probes<'a> {
        let (launch, conditions) = (&spec.sanitizing, add_first_iteration_flags(function));
        let mut conflicts = Conflicts::new(function, spec);
        function.ownerships = std::mem::take(&mut conflicts.ownerships);
        let function = &*function;
        let racing = function.accesses().filter(|(value, _)| conflicts.may_race.contains(value));
        let mut needed_fences = racing.fold(0, |flags, (_, access)| flags | fence_for(access.space));
        let follows_atomics =
            may_release(function, &conflicts) && function.accesses().any(|(value, _)| function.acquires(value));
        let may_fence_global = |op: &Op| match *op {
            Op::Barrier { flags, .. } | Op::SubGroupBarrier(flags) => {
                function.as_int(flags).is_none_or(|it| it as u64 & GLOBAL_FENCE != 0)
            }
            Op::Access(ref access) => access.purpose == Purpose::AsyncCopy,
            _ => false,
        };
        if !follows_atomics && !function.any_in(function.blocks(), may_fence_global) {
            needed_fences &= !GLOBAL_FENCE;
        }
        let mut is_update = |(load, store): &(Value, Value)| {
            conflicts.effects.get(load) == Some(&Effect::Read)
                && conflicts.may_race.contains(store)
                && conflicts.may_race.remove(load)
        };
        let updates = updates(function).into_iter().filter(&mut is_update).map(|(_, store)| store).collect();
        Probes { launch, conflicts, follows_atomics, needed_fences, conditions, updates }
    }

    /// Whether it may touch a buffer that has unset bytes.
    pub fn meets_unset_buffer(&self, access: &Access) -> bool {
        let may_be = |argument: &usize| {
            [FIRST_ARGUMENT_OBJECT + argument, UNTRACED_OBJECT].iter().any(|it| access.possible_objects.contains(it))
        };
        access.space == Space::Global && self.launch.partly_set.iter().any(may_be)
    }

    /// `unset` has the unset bits of each component, for a store that hands those on.
    pub fn announce_access(&self, cursor: &mut Cursor, value: Value, access: &Access, unset: Option<&[Value]>) {
        let (function, Some(&effect)) = (&*cursor.function, self.conflicts.effects.get(&value)) else { return };
        let may_be_buffer =
            |&index: &usize| index == UNTRACED_OBJECT || function.objects[index].storage == Storage::Argument;
        let leaves_footprint = self.launch.records_footprints
            && access.space == Space::Global
            && access.possible_objects.iter().any(may_be_buffer);
        let (may_race, sets_bytes) =
            (self.conflicts.may_race.contains(&value), effect.writes() && self.meets_unset_buffer(access));
        if !(may_race || sets_bytes || leaves_footprint || self.follows_atomics && effect.is_atomic()) {
            return;
        }
        let unset = unset.filter(|_| sets_bytes);
        // An untraced offset is an address, and its object may start anywhere.
        let alignment = if access.possible_objects.contains(&UNTRACED_OBJECT) { 1 } else { access.offset_alignment };
        let probe = Probe {
            place: cursor.source_line(access.location),
            effect,
            space: access.space,
            possible_objects: access.possible_objects.to_vec(),
            component_bytes: access.component_bytes(),
            components: access.components,
            granule: alignment.min(1 << access.bytes().trailing_zeros()),
            may_race,
            is_timeless: self.needed_fences & fence_for(access.space) == 0,
            acquires: self.follows_atomics && function.acquires(value),
            is_in_loop: function[value].block.is_some_and(|block| function[block].loop_depth > 0),
            is_update: self.updates.contains(&value),
            notes_bytes: sets_bytes || leaves_footprint,
            carries_unset: unset.is_some(),
        };
        let values = if probe.compares_values() { &access.values[..] } else { &[] };
        let operands = [&[access.object, access.offset], values, unset.unwrap_or_default()].concat();
        let condition = self.conditions.get(&value).copied().filter(|_| unset.is_none());
        cursor.call(RuntimeCall::Probe(Box::new(probe)), condition, &operands, access.location);
    }

    pub fn announce_sub_group_barrier(&self, cursor: &mut Cursor, flags: Value) {
        if self.needed_fences != 0 {
            cursor.call(RuntimeCall::SubGroupBarrier, None, &[flags], Location::default());
        }
    }

    pub fn announce_barrier(&self, cursor: &mut Cursor, flags: Value, location: Location) {
        let is_plain = |flags: i64| flags as u64 & (self.needed_fences | AWAITS_COPIES) == self.needed_fences;
        if self.needed_fences != 0 && !cursor.function.as_int(flags).is_some_and(is_plain) {
            cursor.call(RuntimeCall::BarrierFlags, None, &[flags], location);
        }
    }
}

/// Whether an atomic update can come after an access that may race, or be one. Only then can it order that access.
fn may_release(function: &Function, conflicts: &Conflicts) -> bool {
    let Some(first) = function.instructions().find(|it| conflicts.may_race.contains(it)) else { return false };
    let outermost_loop = function.loops().find(|&of| function.is_in_loop(first, of));
    let start = outermost_loop.map_or(first, |of| function[of.header].instructions[0]);
    let mut later = function.instructions().skip_while(|&it| it != start).filter_map(|it| function.access(it));
    later.any(|it| it.is_indivisible() && it.kind.writes())
}
