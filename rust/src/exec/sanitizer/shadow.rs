//! The shadow memory of one launch: where each object has its [cells](super::cells), and what its threads share.

#![forbid(unsafe_code)]

use super::batch::MAX_SLOTS;
use super::happens_before::Releases;
use super::numbering::Numbering;
use super::record::Encoding;
use super::watch::Watch;
use super::words::Words;
use crate::abi::{Argument, Descriptor, Effect, FIRST_ARGUMENT_OBJECT, Layout, NdRange, Probe, RuntimeCall, Space};
use crate::abi::{ORIGIN_OBJECT_SHIFT, UNTRACED_OBJECT};
use crate::exec::error::ResourceError;
use itertools::Itertools;
use std::ops::Range;
use std::sync::Arc;

/// For bytes that each work-item at most writes once, where two would take eight times their room.
const BYTE_SLOTS: usize = 1;
/// Two readers, or a work-item's write and its read.
const PLAIN_SLOTS: usize = 2;
/// After a barrier or an atomic, a write may have two readers.
const SYNCHRONISED_SLOTS: usize = 3;
const LOCAL_SLOTS: usize = MAX_SLOTS;

pub struct LaunchShadow {
    pub watch: Arc<Watch>,
    pub range: NdRange,
    pub numbering: Numbering,
    pub global_encoding: Encoding,
    pub local_encoding: Encoding,
    /// By object. `None` for one on which nothing can race.
    pub cells: Vec<Option<CellLayout>>,
    /// By object, a number for its first byte. Like an address it is the same where objects overlap, and unlike one it
    /// is the same in every run.
    pub locations: Vec<u64>,
    pub global_cells: Words,
    /// Each thread has so many words of cells for its group's local memory.
    pub local_words: u64,
    pub releases: Option<Releases>,
    pub has_async_copies: bool,
}

#[derive(Clone, Copy)]
pub struct CellLayout {
    pub first_slot: usize,
    pub granule_shift: u32,
    pub slots: usize,
    /// A plain store may open a lock here that another thread takes at once. Only code of one lane waits for locks.
    pub may_hold_locks: bool,
}

impl CellLayout {
    /// The first slot of the cell for an offset.
    fn slot_at(self, offset: u64) -> usize {
        self.first_slot + (offset >> self.granule_shift) as usize * self.slots
    }
}

/// Objects that overlap, and so share their cells.
struct Cluster {
    addresses: Range<u64>,
    objects: Vec<usize>,
}

impl LaunchShadow {
    /// The addresses of local objects may be offsets into any scratch memory.
    pub fn new(
        layout: &Layout,
        descriptors: &[Descriptor],
        arguments: &[Argument],
        numbering: Numbering,
        range: NdRange,
        watch: Arc<Watch>,
    ) -> Result<LaunchShadow, ResourceError> {
        let probes: Vec<&Probe> = layout.runtime_calls.iter().filter_map(RuntimeCall::as_probe).collect();
        let is_timeless = probes.iter().all(|probe| probe.space != Space::Global || probe.is_timeless);
        let encoding = |is_timeless| {
            Encoding::new(layout.runtime_calls.len() as u64, range.items() as u64, is_timeless)
                .ok_or(ResourceError::TooLargeToSanitize)
        };
        let (global_encoding, local_encoding) = (encoding(is_timeless)?, encoding(false)?);
        let releases = probes.iter().any(|probe| probe.acquires).then(|| Releases::new(&numbering)).transpose()?;

        let is_shared = |index: usize| {
            let argument = index.checked_sub(FIRST_ARGUMENT_OBJECT).and_then(|it| arguments.get(it));
            argument.and_then(Argument::view).is_some() || layout.objects[index].space == Space::Local
        };
        let mut cells = vec![None; layout.objects.len()];
        let mut locations: Vec<u64> = (0..layout.objects.len() as u64).map(|it| it << ORIGIN_OBJECT_SHIFT).collect();
        let [global_slots, local_words] = [Space::Global, Space::Local].map(|space| {
            let objects = (0..layout.objects.len()).filter(|&it| is_shared(it) && layout.objects[it].space == space);
            let mut used = 0;
            for Cluster { addresses, objects } in clusters(objects, descriptors) {
                let first = locations[objects[0]];
                objects.iter().for_each(|&it| locations[it] = first + (descriptors[it].address - addresses.start));
                let reaches = |index: &usize| *index == UNTRACED_OBJECT || objects.contains(index);
                let racing = probes
                    .iter()
                    .filter(|it| it.may_race && it.space == space && it.possible_objects.iter().any(reaches));
                let Some(granule) = racing.clone().map(|probe| probe.granule).min() else { continue };
                let starts = objects.iter().map(|&index| descriptors[index].address - addresses.start);
                let granule_shift = starts.clone().fold(granule, |all, start| all | start).trailing_zeros();
                let is_only_written = racing.clone().all(|it| it.effect == Effect::Write);
                let is_reached_once = racing.clone().exactly_one().is_ok_and(|it| !it.is_in_loop);
                let slots = match space {
                    Space::Local => LOCAL_SLOTS,
                    _ if is_only_written && is_reached_once && granule_shift == 0 => BYTE_SLOTS,
                    _ if is_only_written => PLAIN_SLOTS,
                    _ if !is_timeless || racing.clone().any(|it| it.effect.is_atomic()) => SYNCHRONISED_SLOTS,
                    _ => PLAIN_SLOTS,
                };
                let has_atomics = racing.clone().any(|it| it.effect == Effect::AtomicUpdate);
                let may_hold_locks = has_atomics && space == Space::Global && layout.lanes == 1;
                let whole = CellLayout { first_slot: used, granule_shift, slots, may_hold_locks };
                for (&index, start) in objects.iter().zip(starts) {
                    cells[index] = Some(CellLayout { first_slot: whole.slot_at(start), ..whole });
                }
                used = whole.slot_at(addresses.end - addresses.start);
            }
            used as u64
        });
        let global_cells =
            Words::new(if global_encoding.is_narrow() { global_slots.div_ceil(2) } else { global_slots })?;
        Ok(LaunchShadow {
            watch,
            range,
            numbering,
            global_encoding,
            local_encoding,
            cells,
            locations,
            global_cells,
            local_words,
            releases,
            has_async_copies: probes.iter().any(|probe| probe.effect.is_async()),
        })
    }

    /// What all threads share.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.global_cells) + self.releases.as_ref().map_or(0, Releases::bytes)
    }
}

fn clusters(objects: impl Iterator<Item = usize>, descriptors: &[Descriptor]) -> Vec<Cluster> {
    let mut objects: Vec<usize> = objects.collect();
    objects.sort_by_key(|&index| descriptors[index].address);
    let mut clusters: Vec<Cluster> = Vec::new();
    for index in objects {
        let Descriptor { address, size, .. } = descriptors[index];
        match clusters.last_mut().filter(|last| address < last.addresses.end) {
            Some(last) => {
                last.addresses.end = last.addresses.end.max(address + size);
                last.objects.push(index);
            }
            None => clusters.push(Cluster { addresses: address..address + size, objects: vec![index] }),
        }
    }
    clusters
}
