//! One thread's part of the sanitizer: it answers compiled code's calls, and collects what it finds.

use super::batch::Batch;
use super::byte_set::ByteSet;
use super::findings::Findings;
use super::happens_before::GroupClock;
use super::operands::{Operands, Run};
use super::race_check::{RaceCheck, Races};
use super::record::Record;
use super::shadow::LaunchShadow;
use super::watch::WatchedBuffer;
use super::wording::{Misuse, Wording};
use super::words::Words;
use crate::abi::{Descriptor, FIRST_ARGUMENT_OBJECT, Layout, Probe, Space, Worker};
use crate::exec::error::ResourceError;
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::AtomicBool;

pub struct Checker<'a> {
    shadow: &'a LaunchShadow,
    layout: &'a Layout,
    descriptors: &'a [Descriptor],
    /// The launch's flag.
    stop: &'a AtomicBool,
    clock: GroupClock<'a>,
    local_cells: Words,
    batch: Batch,
    last_copy: Option<Record>,
    races: Races,
    /// The least example for each site.
    misuses: FxHashMap<u32, Misuse>,
    unawaited: Option<Record>,
}

impl<'a> Checker<'a> {
    /// # Safety
    /// `descriptors` must be those that this thread's code runs with, for as long as the checker is used.
    pub unsafe fn new(
        shadow: &'a LaunchShadow,
        layout: &'a Layout,
        descriptors: &'a [Descriptor],
        stop: &'a AtomicBool,
    ) -> Result<Self, ResourceError> {
        let (clock, local_cells) =
            (GroupClock::new(None, &shadow.numbering, u64::MAX, 0), Words::new(shadow.local_words)?);
        let (batch, last_copy, races, misuses, unawaited) = Default::default();
        Ok(Checker {
            shadow,
            layout,
            descriptors,
            stop,
            clock,
            local_cells,
            batch,
            last_copy,
            races,
            misuses,
            unawaited,
        })
    }

    /// Clears local memory, which makes all of it unset.
    pub fn begin_group(&mut self, group: [u64; 3]) {
        let numbering = &self.shadow.numbering;
        self.restart_clock(numbering.first_of_group(group), numbering.group_items());
        self.local_cells.unshared().fill(0);
        for (_, local) in self.layout.objects.iter().zip(self.descriptors).filter(|(it, _)| it.space == Space::Local) {
            // SAFETY: the object lies in this thread's scratch memory, and no code is running on that.
            unsafe { (local.address as *mut u8).write_bytes(0, local.size as usize) };
        }
    }

    pub fn end_group(&mut self) {
        let copy = self.last_copy.take().filter(|copy| copy.time >= self.clock.last_wait());
        self.unawaited = self.unawaited.or(copy);
    }

    pub fn clock(&mut self) -> &mut GroupClock<'a> {
        &mut self.clock
    }

    pub fn pass_sub_group_barrier(&mut self, worker: &Worker, flags: u64) {
        self.clock.pass_sub_group_barrier(self.shadow.numbering.lanes_of(worker).place(0), flags);
    }

    fn restart_clock(&mut self, first_item: u64, places: u64) {
        self.clock = GroupClock::new(self.shadow.releases.as_ref(), &self.shadow.numbering, first_item, places);
    }

    pub fn note_misuse(&mut self, worker: &Worker, site: u32, operands: Operands) {
        let lane = operands.lanes.trailing_zeros().into();
        let misuse = Misuse { item: self.shadow.numbering.lanes_of(worker).item(lane), origin: operands.get(0, lane) };
        self.misuses.entry(site).and_modify(|known| *known = misuse.min(*known)).or_insert(misuse);
    }

    /// Gives `answer` each lane that finds some of its `count` bytes unset, with ones in those.
    pub fn unset_bytes(&self, operands: Operands, count: u64, mut answer: impl FnMut(u64, u32)) {
        for run in operands.runs(self.descriptors, count, false) {
            let Some(WatchedBuffer { set: Some(set), offset, .. }) = buffer(self.shadow, run.object) else { continue };
            let bytes = moved(&run.bytes, *offset);
            if set.contains_all(bytes.clone()) {
                continue;
            }
            for (lane, first) in run.lanes.zip(bytes.step_by(count as usize)) {
                let bits = |byte| if set.contains_any(byte..byte + 1) { 0 } else { 0xff };
                answer(lane, (first..first + count as usize).rev().fold(0, |higher, byte| higher << 8 | bits(byte)));
            }
        }
    }

    pub fn probe(&mut self, worker: &Worker, site: u32, probe: &Probe, operands: Operands) {
        let items = self.shadow.numbering.lanes_of(worker);
        let is_new_vector = self.shadow.numbering.is_flat() && items.item(0) != self.clock.first_item;
        if is_new_vector && self.shadow.releases.is_some() {
            self.restart_clock(items.item(0), operands.width);
        }
        let Checker { shadow, layout, descriptors, stop, ref mut clock, ref mut batch, ref mut races, .. } = *self;
        let record = Record { effect: probe.effect, site, item: items.item(0), time: clock.time };
        if probe.may_race {
            let local_cells = Cell::from_mut(self.local_cells.unshared()).as_slice_of_cells();
            let mut check = RaceCheck {
                shadow,
                layout,
                descriptors,
                stop,
                clock,
                probe,
                operands,
                items,
                record,
                local_cells,
                batch,
                races,
            };
            // SAFETY: by the contract of `new`.
            unsafe { check.run() };
        }
        let synchronises = probe.effect.is_atomic() && clock.follows_atomics();
        if synchronises || probe.notes_bytes {
            for run in operands.runs(descriptors, probe.bytes(), probe.effect.writes()) {
                if synchronises {
                    for (lane, offset) in run.lanes.clone().zip(run.bytes.clone().step_by(probe.bytes() as usize)) {
                        let location = shadow.locations[run.object] + offset;
                        clock.synchronise(items.item(lane), items.place(lane), location, probe);
                    }
                }
                buffer(shadow, run.object).inspect(|buffer| note_bytes(probe, operands, &run, buffer));
            }
        }
        clock.time += u64::from(synchronises);
        if probe.effect.is_async() {
            self.last_copy = Some(record);
        }
    }

    pub fn hand_over(self, kernel: &str, findings: &mut Findings) {
        let wording = Wording { kernel, layout: self.layout, shadow: self.shadow };
        self.races.into_values().for_each(|race| wording.add_race(findings, race));
        self.misuses.into_iter().for_each(|(site, misuse)| wording.add_misuse(findings, site, misuse));
        self.unawaited.into_iter().for_each(|copy| wording.add_unawaited_copy(findings, copy));
    }
}

fn buffer(shadow: &LaunchShadow, object: usize) -> Option<&WatchedBuffer> {
    shadow.watch.buffer(object.checked_sub(FIRST_ARGUMENT_OBJECT)?)
}

fn moved(bytes: &Range<u64>, by: usize) -> Range<usize> {
    by + bytes.start as usize..by + bytes.end as usize
}

/// Adds a run to its buffer's footprint, and to its set bytes.
#[inline]
fn note_bytes(probe: &Probe, operands: Operands, run: &Run, buffer: &WatchedBuffer) {
    if let Some(footprint) = &buffer.footprint {
        let touched = match probe.effect {
            effect if effect.is_atomic() => &footprint.atomic,
            effect if effect.writes() => &footprint.written,
            _ => &footprint.read,
        };
        touched.insert(moved(&run.bytes, 0));
    }
    match buffer.set.as_deref().filter(|_| probe.effect.writes()) {
        Some(set) if probe.carries_unset => insert_set_bytes(probe, operands, run, buffer.offset, set),
        Some(set) => set.insert(moved(&run.bytes, buffer.offset)),
        None => {}
    }
}

fn insert_set_bytes(probe: &Probe, operands: Operands, run: &Run, buffer_offset: usize, set: &ByteSet) {
    let components = run.lanes.clone().flat_map(|lane| (0..probe.components).map(move |index| (lane, index)));
    let size = probe.component_bytes as usize;
    for ((lane, index), first) in components.zip(moved(&run.bytes, buffer_offset).step_by(size)) {
        match operands.unset_bits(probe, index, lane) {
            0 => set.insert(first..first + size),
            bits => {
                let is_set = |at: &usize| bits.to_le_bytes()[*at] == 0;
                (0..size).filter(is_set).for_each(|at| set.insert(first + at..first + at + 1))
            }
        }
    }
}
