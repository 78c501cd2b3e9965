//! Takes the lanes of one access to the cells of their locations, a [batch](super::batch) at a time.
//!
//! Lanes that share a cell come to it in rounds, the lowest first. A thread that waits for a cell holds no other.

use super::batch::{BATCH_LANES, Batch, MAX_SLOTS, Places};
use super::cells::Comparison;
use super::early_stores::store_early;
use super::happens_before::GroupClock;
use super::numbering::LaneItems;
use super::operands::{Operands, Target};
use super::record::{OVERWRITE_BIT, Record, Slot};
use super::shadow::{CellLayout, LaunchShadow};
use super::wording::Race;
use crate::abi::{Descriptor, Effect, Layout, Probe, Space};
use crate::exec::lane_mask::each_lane;
use crate::sys::host::simd_level;
use fearless_simd::{Simd, dispatch};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A thread that holds a cell for longer has probably lost its core.
const MAX_SPINS: u32 = 64;

/// The least example for each pair of sites.
pub type Races = FxHashMap<[u32; 2], Race>;

pub struct RaceCheck<'a> {
    pub shadow: &'a LaunchShadow,
    pub layout: &'a Layout,
    pub descriptors: &'a [Descriptor],
    pub stop: &'a AtomicBool,
    pub clock: &'a GroupClock<'a>,
    pub probe: &'a Probe,
    pub operands: Operands<'a>,
    pub items: LaneItems,
    /// The first lane's.
    pub record: Record,
    pub local_cells: &'a [Cell<u64>],
    pub batch: &'a mut Batch,
    pub races: &'a mut Races,
}

/// Where the lanes of a batch go.
struct Visit {
    target: Target,
    cells: CellLayout,
    /// Of the kernel's vector.
    first_lane: usize,
    places: Places,
}

/// Calls a method of the batch that takes an object's cells, with their type.
macro_rules! with_cells {
    ($check:ident, $space:ident, $cells:ident, $method:ident($lanes:expr)) => {{
        fn on<T: Slot, const SLOTS: usize>(batch: &mut Batch, slots: &[T], cells: CellLayout, lanes: u64) -> u64 {
            batch.$method::<T, SLOTS>(slots[cells.first_slot..].as_chunks().0, lanes)
        }
        let (batch, global) = (&mut *$check.batch, &$check.shadow.global_cells);
        match ($space, $check.shadow.global_encoding.is_narrow(), $cells.slots) {
            (Space::Local, ..) => on::<_, MAX_SLOTS>(batch, $check.local_cells, $cells, $lanes),
            (_, true, 1) => on::<_, 1>(batch, global.halves(), $cells, $lanes),
            (_, true, 2) => on::<_, 2>(batch, global.halves(), $cells, $lanes),
            (_, true, _) => on::<_, 3>(batch, global.halves(), $cells, $lanes),
            (_, false, 1) => on::<_, 1>(batch, global, $cells, $lanes),
            (_, false, 2) => on::<_, 2>(batch, global, $cells, $lanes),
            (_, false, _) => on::<_, 3>(batch, global, $cells, $lanes),
        }
    }};
}

impl RaceCheck<'_> {
    /// # Safety
    /// The descriptors must be those that the calling code runs with.
    #[inline]
    pub unsafe fn run(&mut self) {
        // SAFETY: the contract is the same.
        dispatch!(simd_level(), simd => unsafe { self.check_objects(simd) })
    }

    /// # Safety
    /// As for [`RaceCheck::run`].
    #[inline(always)]
    unsafe fn check_objects<S: Simd>(&mut self, simd: S) {
        let (probe, mut left) = (self.probe, self.operands.lanes);
        while let Some(lane) = each_lane(left).next() {
            let target = self.operands.target(lane, self.descriptors, probe.bytes(), probe.effect.writes());
            let first_lane = lane - lane % BATCH_LANES as u64;
            left &= !match target.and_then(|it| Some((it, self.shadow.cells[it.object]?))) {
                // SAFETY: the contract is the same.
                Some((target, cells)) => unsafe {
                    self.check(simd, target, cells, first_lane, left >> first_lane) << first_lane
                },
                None => 1 << lane,
            };
        }
    }

    /// Checks, and gives, those of a batch's `lanes` that lie in `target`. The batch starts at `first_lane`.
    ///
    /// # Safety
    /// As for [`RaceCheck::run`].
    #[inline(always)]
    unsafe fn check<S: Simd>(
        &mut self,
        simd: S,
        target: Target,
        cells: CellLayout,
        first_lane: u64,
        lanes: u64,
    ) -> u64 {
        let RaceCheck { shadow, clock, probe, operands, .. } = *self;
        let (space, items) = (self.layout.objects[target.object].space, self.items.skip(first_lane));
        let encoding = if space == Space::Local { shadow.local_encoding } else { shadow.global_encoding };
        // A local fence ends all of a group's accesses to local memory, but for an asynchronous copy's.
        let expires = space == Space::Local && !shadow.has_async_copies;
        let least_live_word = if expires { encoding.first_at(clock.last_fence(space)).max(1) } else { 1 };
        let comparison =
            Comparison { effect: probe.effect, space, slots: cells.slots, encoding, least_live_word, clock, items };

        let first_record = encoding.encode(Record { item: items.item(0), ..self.record });
        let marks = if probe.is_update { OVERWRITE_BIT } else { 0 };
        self.batch.set_records(simd, first_record | marks, encoding.items(items.stride));
        let rows = [operands.objects(), operands.offsets()].map(|row| &row[first_lane as usize..]);
        let places = self.batch.locate(simd, rows, target, cells.granule_shift);
        let inside = lanes & places.inside;
        // Two readers race with whatever more would.
        let checked =
            if probe.effect == Effect::Read && !clock.follows_atomics() { places.first_two(inside) } else { inside };

        let visit = Visit { target, cells, first_lane: first_lane as usize, places };
        let (granule, mut at) = (1 << cells.granule_shift, 0);
        loop {
            // SAFETY: the contract is the same, and these lanes lie in the target.
            unsafe { self.check_granule(simd, &comparison, &visit, at..at + granule, checked) };
            at += granule;
            if at >= probe.bytes() {
                return inside;
            }
            self.batch.go_to_next_cells();
        }
    }

    /// # Safety
    /// As for [`RaceCheck::run`]. The accesses of `lanes` must lie in the visit's target.
    #[inline(always)]
    unsafe fn check_granule<S: Simd>(
        &mut self,
        simd: S,
        comparison: &Comparison,
        &Visit { target, cells, first_lane, places }: &Visit,
        bytes: Range<u64>,
        mut lanes: u64,
    ) {
        let (space, mut spins) = (comparison.space, 0);
        while lanes != 0 {
            let locked = with_cells!(self, space, cells, lock_and_gather(places.first_ones(lanes)));
            if locked == 0 {
                // A thread that panics keeps its cells, and stops the launch.
                if self.stop.load(Relaxed) {
                    return;
                }
                spins += 1;
                if spins < MAX_SPINS {
                    std::hint::spin_loop()
                } else {
                    std::thread::yield_now()
                }
                continue;
            }
            let base = self.descriptors[target.object].address.wrapping_sub(target.first_offset);
            self.batch.keeps_value = match self.probe.compares_values() {
                // SAFETY: by the contract. A store's target may be written.
                true => unsafe {
                    store_early(
                        self.operands,
                        self.probe.component_bytes,
                        base,
                        first_lane,
                        locked,
                        bytes.clone(),
                        cells.may_hold_locks,
                    )
                },
                false => 0,
            };
            comparison.run(simd, self.batch, locked);
            lanes &= !with_cells!(self, space, cells, scatter_and_unlock(locked));
            if self.batch.races.iter().any(|&it| it != 0) {
                self.note_races(comparison, target.object, cells);
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn note_races(&mut self, comparison: &Comparison, object: usize, cells: CellLayout) {
        let batch = &*self.batch;
        for (slot, lanes) in batch.slots.iter().zip(batch.races) {
            for lane in each_lane(lanes).map(|it| it as usize) {
                let records = [slot[lane], batch.records[lane]].map(|word| comparison.encoding.decode(word as u64));
                let (offset, missing) =
                    (batch.cells[lane] << cells.granule_shift, self.clock.missing_after(records[0]));
                let race = Race { object, offset, records, missing };
                let known = self.races.entry(records.map(|record| record.site)).or_insert(race);
                if race.rank() < known.rank() {
                    *known = race;
                }
            }
        }
    }
}
