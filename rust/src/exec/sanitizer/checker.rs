//! One thread's part of the sanitizer: it answers compiled code's calls, and collects what it finds.

use super::byte_set::ByteSet;
use super::cells::Arrival;
use super::findings::Findings;
use super::happens_before::GroupClock;
use super::numbering::LaneItems;
use super::record::Record;
use super::shadow::LaunchShadow;
use super::watch::WatchedBuffer;
use super::wording::{Misuse, Race, Wording};
use super::words::Words;
use crate::abi::{Descriptor, Effect, FIRST_ARGUMENT_OBJECT, Layout, Probe, Space, UNTRACED_OBJECT, Worker};
use crate::exec::error::ResourceError;
use crate::sys::sync::MutexGuard;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

/// The rows of a probe's operands.
const OBJECTS: u64 = 0;
const OFFSETS: u64 = 1;
const VALUES: u64 = 2;

/// The operands of a runtime call.
#[derive(Clone, Copy)]
pub struct Operands<'a> {
    pub rows: &'a [u64],
    pub width: u64,
    /// The lanes that make the call, as bits.
    pub lanes: u64,
}

impl Operands<'_> {
    fn get(self, row: u64, lane: u64) -> u64 {
        self.rows[(row * self.width + lane) as usize]
    }

    fn each_lane(self) -> impl Iterator<Item = u64> {
        (0..self.width).filter(move |lane| self.lanes >> lane & 1 != 0)
    }
}

/// Some bytes that lie inside their object.
#[derive(Clone, Copy, PartialEq)]
struct Target {
    object: usize,
    offset: u64,
}

pub struct Checker<'a> {
    shadow: &'a LaunchShadow,
    layout: &'a Layout,
    descriptors: &'a [Descriptor],
    clock: GroupClock<'a>,
    local_cells: Words,
    last_copy: Option<Record>,
    /// The least example for each pair of sites, and for each site.
    races: FxHashMap<[u32; 2], Race>,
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
    ) -> Result<Self, ResourceError> {
        let (clock, local_cells) =
            (GroupClock::new(None, &shadow.numbering, u64::MAX, 0), Words::new(shadow.local_words)?);
        let (last_copy, races, misuses, unawaited) = Default::default();
        Ok(Checker { shadow, layout, descriptors, clock, local_cells, last_copy, races, misuses, unawaited })
    }

    /// Clears local memory, which makes all of it unset.
    pub fn begin_group(&mut self, group: [u64; 3]) {
        let numbering = &self.shadow.numbering;
        self.restart_clock(numbering.first_of_group(group), numbering.group_items());
        self.local_cells.iter().for_each(|word| word.store(0, Relaxed));
        for (_, local) in self.layout.objects.iter().zip(self.descriptors).filter(|(it, _)| it.space == Space::Local) {
            // SAFETY: the object lies in this thread's scratch memory, and no code is running on that.
            unsafe { (local.address as *mut u8).write_bytes(0, local.size as usize) };
        }
    }

    pub fn end_group(&mut self) {
        let copy = self.last_copy.take().filter(|&copy| !self.clock.is_awaited(copy));
        self.unawaited = self.unawaited.or(copy);
    }

    pub fn clock(&mut self) -> &mut GroupClock<'a> {
        &mut self.clock
    }

    fn restart_clock(&mut self, first_item: u64, places: u64) {
        self.clock = GroupClock::new(self.shadow.releases.as_ref(), &self.shadow.numbering, first_item, places);
    }

    pub fn note_misuse(&mut self, worker: &Worker, site: u32, operands: Operands) {
        let LaneItems { first, stride } = self.shadow.numbering.lanes_of(worker);
        if let Some(lane) = operands.each_lane().next() {
            let misuse = Misuse { item: first + lane * stride, origin: operands.get(0, lane) };
            self.misuses.entry(site).and_modify(|known| *known = misuse.min(*known)).or_insert(misuse);
        }
    }

    /// Ones in those of `count` bytes that are unset.
    pub fn unset_bytes(&self, operands: Operands, lane: u64, count: u64) -> u32 {
        let Some(target) = self.locate(operands, lane, count, false) else { return 0 };
        let Some(WatchedBuffer { set: Some(set), offset, .. }) = self.buffer(target.object) else { return 0 };
        let bytes = target.bytes(*offset, count);
        if set.contains_all(bytes.clone()) {
            return 0;
        }
        bytes.rev().fold(0, |bits, byte| bits << 8 | if set.contains_any(byte..byte + 1) { 0 } else { 0xff })
    }

    pub fn probe(&mut self, worker: &Worker, site: u32, probe: &Probe, operands: Operands) {
        let (shadow, is_flat) = (self.shadow, self.shadow.numbering.is_flat());
        let LaneItems { first, stride } = shadow.numbering.lanes_of(worker);
        if is_flat && first != self.clock.first_item {
            self.restart_clock(first, operands.width);
        }
        let (mut set, mut footprint, mut held) = (Insertions::default(), Insertions::default(), None);
        let mut last_two = [None; 2];
        let record = Record { effect: probe.effect, is_overwrite: false, site, item: first, time: self.clock.time };
        for lane in operands.each_lane() {
            let Some(target) = self.locate(operands, lane, probe.bytes(), probe.effect.writes()) else { continue };
            // Two readers race with whatever more would.
            if probe.effect == Effect::Read && last_two == [Some(target); 2] && !self.clock.follows_atomics() {
                continue;
            }
            last_two = [last_two[1], Some(target)];
            let item = first + lane * stride;
            let place = if is_flat { lane } else { item - self.clock.first_item } as usize;
            if probe.may_race {
                self.check_race(probe, Record { item, ..record }, place, target, (operands, lane), &mut held);
            }
            if probe.effect.is_atomic() {
                let address = self.descriptors[target.object].address + target.offset;
                self.clock.synchronise(item, place, address, probe.acquires, probe.effect.writes());
            }
            if let Some(buffer) = self.buffer(target.object) {
                note_bytes(probe, buffer, target, (operands, lane), &mut set, &mut footprint);
            }
        }
        self.clock.time += u64::from(probe.effect.is_atomic() && self.clock.follows_atomics());
        if probe.effect.is_async() {
            self.last_copy = Some(record);
        }
    }

    /// `held` is the lock that the lane before has taken, which usually serves this one too.
    fn check_race(
        &mut self,
        probe: &Probe,
        record: Record,
        place: usize,
        target: Target,
        (operands, lane): (Operands, u64),
        held: &mut Option<MutexGuard<'a, ()>>,
    ) {
        let Checker { shadow, descriptors, clock, local_cells, races, layout, .. } = self;
        let (Some(cells), space) = (shadow.cells[target.object], layout.objects[target.object].space) else { return };
        let (words, granule) =
            (if space == Space::Local { &**local_cells } else { &*shadow.global_cells }, 1 << cells.granule_shift);
        let arrival = Arrival { record, place, space, clock, encoding: shadow.encoding };
        for at in (0..probe.bytes()).step_by(granule as usize) {
            let (offset, word) = (target.offset + at, cells.word_at(target.offset + at));
            let lock = shadow.lock_for(word);
            if space != Space::Local && !held.as_ref().is_some_and(|guard| std::ptr::eq(MutexGuard::mutex(guard), lock))
            {
                *held = None;
                *held = Some(lock.lock());
            }
            let address = descriptors[target.object].address + target.offset;
            // SAFETY: `locate` has found the bytes inside the object, and writable.
            let keeps_value =
                probe.compares_values() && !unsafe { store_early(probe, address, at..at + granule, operands, lane) };
            arrival.enter(&words[word..word + cells.slots], keeps_value, |earlier| {
                let race =
                    Race { object: target.object, offset, records: [earlier, record], gap: clock.gap_after(earlier) };
                let known = races.entry([earlier.site, record.site]).or_insert(race);
                if race.rank() < known.rank() {
                    *known = race;
                }
            });
        }
    }

    /// `None` if the access is out of bounds, which is for its slow path to report.
    #[inline]
    fn locate(&self, operands: Operands, lane: u64, bytes: u64, writes: bool) -> Option<Target> {
        let (mut object, mut offset) = (operands.get(OBJECTS, lane) as usize, operands.get(OFFSETS, lane));
        if object == UNTRACED_OBJECT {
            object = self.descriptors.iter().position(|it| offset.wrapping_sub(it.address) < it.size)?;
            offset -= self.descriptors[object].address;
        }
        let descriptor = self.descriptors.get(object)?;
        let size = if writes { descriptor.writable_size } else { descriptor.size };
        (offset < size && bytes <= size - offset).then_some(Target { object, offset })
    }

    fn buffer(&self, object: usize) -> Option<&'a WatchedBuffer> {
        self.shadow.watch.buffer(object.checked_sub(FIRST_ARGUMENT_OBJECT)?)
    }

    pub fn hand_over(self, kernel: &str, findings: &mut Findings) {
        let wording = Wording { kernel, layout: self.layout, shadow: self.shadow };
        self.races.into_values().for_each(|race| wording.add_race(findings, race));
        self.misuses.into_iter().for_each(|(site, misuse)| wording.add_misuse(findings, site, misuse));
        self.unawaited.into_iter().for_each(|copy| wording.add_unawaited_copy(findings, copy));
    }
}

impl Target {
    fn bytes(self, first: usize, count: u64) -> Range<usize> {
        first + self.offset as usize..first + (self.offset + count) as usize
    }
}

/// Makes `bytes` of a lane's store ahead of the kernel, and says whether they have changed. Under the cell's lock, the
/// next store to come then finds the value that belongs to the cell's record.
///
/// # Safety
/// The store at `address` must be inside an object that may be written.
#[inline]
unsafe fn store_early(probe: &Probe, address: u64, bytes: Range<u64>, operands: Operands, lane: u64) -> bool {
    let (piece, shift) = (probe.component_bytes.min(bytes.end - bytes.start), probe.component_bytes.trailing_zeros());
    bytes.step_by(piece as usize).fold(false, |has_changed, at| {
        let value = operands.get(VALUES + (at >> shift), lane) >> (8 * (at & (probe.component_bytes - 1)));
        macro_rules! replace {
            ($ty:ty) => {{
                let place = (address + at) as *mut $ty;
                // SAFETY: by the contract. A race with another work-item can only change the value read.
                unsafe { (place.read_unaligned() != value as $ty, place.write_unaligned(value as $ty)).0 }
            }};
        }
        has_changed
            | match piece {
                1 => replace!(u8),
                2 => replace!(u16),
                4 => replace!(u32),
                _ => replace!(u64),
            }
    })
}

/// Adds a lane's access to its buffer's set bytes and footprint.
#[inline]
fn note_bytes<'a>(
    probe: &Probe,
    buffer: &'a WatchedBuffer,
    target: Target,
    (operands, lane): (Operands, u64),
    set: &mut Insertions<'a>,
    footprint: &mut Insertions<'a>,
) {
    if let Some(all) = &buffer.footprint {
        let touched = match probe.effect {
            effect if effect.is_atomic() => &all.atomic,
            effect if effect.writes() => &all.written,
            _ => &all.read,
        };
        footprint.add(touched, target.bytes(0, probe.bytes()));
    }
    let Some(bytes_set) = buffer.set.as_deref().filter(|_| probe.effect.writes()) else { return };
    let bytes = target.bytes(buffer.offset, probe.bytes());
    if !probe.carries_unset {
        return set.add(bytes_set, bytes);
    }
    let first_row = VALUES + if probe.compares_values() { probe.components } else { 0 };
    for (at, byte) in (0..).zip(bytes) {
        if (operands.get(first_row + at / probe.component_bytes, lane) >> (8 * (at % probe.component_bytes))) as u8 == 0
        {
            set.add(bytes_set, byte..byte + 1);
        }
    }
}

/// Joins the bytes of neighbouring lanes, since each insertion may take an atomic instruction.
#[derive(Default)]
struct Insertions<'a>(Option<(&'a ByteSet, Range<usize>)>);

impl<'a> Insertions<'a> {
    #[inline]
    fn add(&mut self, set: &'a ByteSet, bytes: Range<usize>) {
        match &mut self.0 {
            Some((same, run)) if std::ptr::eq(*same, set) && (run.start..=run.end).contains(&bytes.start) => {
                run.end = run.end.max(bytes.end)
            }
            _ => *self = Insertions(Some((set, bytes))),
        }
    }
}

impl Drop for Insertions<'_> {
    fn drop(&mut self) {
        if let Some((set, bytes)) = self.0.take() {
            set.insert(bytes);
        }
    }
}
