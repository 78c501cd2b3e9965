//! Takes the lanes of one access to the cells of their locations.

use super::cells::Arrival;
use super::happens_before::GroupClock;
use super::numbering::LaneItems;
use super::operands::{Operands, Run};
use super::record::{Encoding, Record, Slot};
use super::shadow::{CellLayout, LaunchShadow};
use super::wording::Race;
use super::words::Words;
use crate::abi::{Probe, Space};
use crate::sys::sync::MutexGuard;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The least example for each pair of sites.
pub type Races = FxHashMap<[u32; 2], Race>;

pub struct RaceCheck<'a> {
    pub shadow: &'a LaunchShadow,
    pub local_cells: &'a Words,
    pub races: &'a mut Races,
    pub probe: &'a Probe,
    pub operands: Operands<'a>,
    pub items: LaneItems,
    /// The first lane's.
    pub record: Record,
    /// The lock that the lane before has taken, which usually serves the next too.
    pub held: Option<MutexGuard<'a, ()>>,
}

/// The object of a run.
#[derive(Clone, Copy)]
pub struct Target {
    pub address: u64,
    pub space: Space,
    pub cells: CellLayout,
}

impl RaceCheck<'_> {
    /// # Safety
    /// The run must lie inside `target`, which may be written if the probe writes.
    #[inline]
    pub unsafe fn check(&mut self, clock: &GroupClock, run: &Run, target: Target) {
        let LaunchShadow { global_cells, global_encoding, local_encoding, .. } = self.shadow;
        let is_one_word = (self.probe.components, self.probe.component_bytes, target.cells.granule_shift) == (1, 4, 2);
        macro_rules! on {
            ($slots:expr, $encoding:expr) => {
                // SAFETY: the contract is the same.
                unsafe {
                    match is_one_word {
                        true => self.check_in::<true>($slots, *$encoding, clock, run, target),
                        false => self.check_in::<false>($slots, *$encoding, clock, run, target),
                    }
                }
            };
        }
        match target.space {
            Space::Local => on!(self.local_cells, local_encoding),
            _ if global_encoding.is_narrow() => on!(global_cells.halves(), global_encoding),
            _ => on!(global_cells, global_encoding),
        }
    }

    /// The commonest access, which `IS_ONE_WORD` of 32 bits with a cell of its own, has code without the inner loops.
    ///
    /// # Safety
    /// As for [`RaceCheck::check`].
    #[inline]
    unsafe fn check_in<const IS_ONE_WORD: bool>(
        &mut self,
        slots: &[impl Slot],
        encoding: Encoding,
        clock: &GroupClock,
        run: &Run,
        Target { address, space, cells }: Target,
    ) {
        let (probe, operands, compares_values) = (self.probe, self.operands, self.probe.compares_values());
        let [size, component_bytes, granule] =
            if IS_ONE_WORD { [4; 3] } else { [probe.bytes(), probe.component_bytes, 1 << cells.granule_shift] };
        let (mut start, mut slot) = (run.bytes.start, cells.slot_at(run.bytes.start));
        // A local fence ends all of a group's accesses to local memory, but for an asynchronous copy's.
        let expires = space == Space::Local && !self.shadow.has_async_copies;
        let least_live_word = if expires { encoding.first_at(clock.last_local_fence()) } else { 0 };
        for lane in run.lanes.clone() {
            let record = Record { item: self.items.item(lane), ..self.record };
            let arrival = Arrival { record, place: self.items.place(lane), space, clock, encoding, least_live_word };
            for at in (0..size >> granule.trailing_zeros()).map(|index| index * granule) {
                if space != Space::Local {
                    self.lock(slot);
                }
                let values = |component| operands.value(component, lane);
                // SAFETY: by the contract.
                let keeps_value = compares_values
                    && !unsafe { store_early(address + start, at..at + granule, component_bytes, values) };
                arrival.enter(&slots[slot..slot + cells.slots], keeps_value, |earlier| {
                    let (object, offset, missing) = (run.object, start + at, clock.missing_after(earlier));
                    note(self.races, Race { object, offset, records: [earlier, record], missing });
                });
                slot += cells.slots;
            }
            start += size;
        }
    }

    #[inline(always)]
    fn lock(&mut self, slot: usize) {
        let lock = self.shadow.lock_for(slot);
        if !self.held.as_ref().is_some_and(|guard| std::ptr::eq(MutexGuard::mutex(guard), lock)) {
            // Never two at once.
            self.held = None;
            self.held = Some(lock.lock());
        }
    }
}

#[cold]
fn note(races: &mut Races, race: Race) {
    let known = races.entry(race.records.map(|record| record.site)).or_insert(race);
    if race.rank() < known.rank() {
        *known = race;
    }
}

/// Makes `bytes` of a lane's store ahead of the kernel, and says whether they have changed. Under the cell's lock, the
/// next store to come then finds the value that belongs to the cell's record.
///
/// # Safety
/// The store at `address` must be inside an object that may be written.
#[inline(always)]
unsafe fn store_early(address: u64, bytes: Range<u64>, component_bytes: u64, values: impl Fn(u64) -> u64) -> bool {
    let (piece, mut at, mut has_changed) = (component_bytes.min(bytes.end - bytes.start), bytes.start, false);
    while at < bytes.end {
        let value = values(at >> component_bytes.trailing_zeros()) >> (8 * (at & (component_bytes - 1)));
        macro_rules! replace {
            ($ty:ty) => {{
                let place = (address + at) as *mut $ty;
                // SAFETY: by the contract. A race with another work-item can only change the value read.
                unsafe { (place.read_unaligned() != value as $ty, place.write_unaligned(value as $ty)).0 }
            }};
        }
        has_changed |= match piece {
            1 => replace!(u8),
            2 => replace!(u16),
            4 => replace!(u32),
            _ => replace!(u64),
        };
        at += piece;
    }
    has_changed
}
