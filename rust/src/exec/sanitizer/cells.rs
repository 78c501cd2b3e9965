//! A *cell* has a few slots for the records of one location: enough for any later access to meet one that it races
//! with, if there is any. Its live records fill it from the front.
//!
//! A location is a *granule* of an object: the largest piece that all its accesses touch whole or not at all.
//!
//! This module compares a [`Batch`] of accesses with their cells, in SIMD lanes. It reads and writes only the batch.

#![forbid(unsafe_code)]

use super::batch::{BATCH_LANES, Batch, MAX_SLOTS, VECTOR_LANES};
use super::happens_before::GroupClock;
use super::numbering::LaneItems;
use super::record::{EFFECT_MASK, Encoding, OVERWRITE_BIT, effect_code, effect_set};
use crate::abi::{Effect, Space};
use crate::exec::lane_mask::each_lane;
use fearless_simd::{i64x4, mask64x4, prelude::*};
use std::ops::Range;

/// How little is lost with a slot's record, the least last.
#[derive(Clone, Copy)]
enum Vacancy {
    /// Another group's access of the same kind. Two groups are enough to race with any third.
    OtherGroup,
    /// The cell has another of its kind, which is no older. A barrier may have ordered only the older of the two.
    Duplicate,
    /// A read that is ordered before the new access.
    EarlierRead,
    Empty,
    /// Whatever races with it from now on races with the new access too.
    Superseded,
}

impl Vacancy {
    /// For [`Batch::vacancies`].
    #[inline(always)]
    fn bit(self, slot: usize) -> i64 {
        1 << (self as usize * MAX_SLOTS + slot)
    }
}

/// What all accesses of a batch have in common.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    pub effect: Effect,
    pub space: Space,
    pub slots: usize,
    pub encoding: Encoding,
    /// A lower word is no record, or one that races with nothing to come.
    pub least_live_word: u64,
    pub clock: &'a GroupClock<'a>,
    pub items: LaneItems,
}

/// How a vector's new records stand to those in one slot of their cells.
struct Relation<S: Simd> {
    /// Of the same effect.
    is_alike: mask64x4<S>,
    is_own: mask64x4<S>,
    is_fenced: mask64x4<S>,
    /// Of the same work-item or group.
    is_near: mask64x4<S>,
    is_ordered: mask64x4<S>,
}

impl Comparison<'_> {
    /// Finds the races and the vacancies of `lanes`, whose cells have been gathered.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, batch: &mut Batch, lanes: u64) {
        batch.races = [0; MAX_SLOTS];
        for first in (0..BATCH_LANES).step_by(VECTOR_LANES) {
            let in_part = lanes >> first & ((1 << VECTOR_LANES) - 1);
            if in_part != 0 {
                self.compare(simd, batch, first..first + VECTOR_LANES, mask64x4::from_bitmask(simd, in_part));
            }
        }
    }

    /// `part` is one SIMD vector of the batch.
    #[inline(always)]
    fn compare<S: Simd>(&self, simd: S, batch: &mut Batch, part: Range<usize>, mut is_live: mask64x4<S>) {
        let (zero, mut new) = (i64x4::splat(simd, 0), i64x4::from_slice(simd, &batch.records[part.clone()]));
        let keeps_value = mask64x4::from_bitmask(simd, batch.keeps_value >> part.start);
        let (mut vacancies, mut ordered) = (zero, [is_live; MAX_SLOTS]);
        for (slot, ordered) in ordered.iter_mut().enumerate().take(self.slots) {
            let old = i64x4::from_slice(simd, &batch.slots[slot][part.clone()]);
            let is_empty = is_live & old.simd_lt(self.least_live_word as i64);
            (vacancies, is_live) = (vacancies | is_empty.to_vector() & Vacancy::Empty.bit(slot), is_live ^ is_empty);
            if is_live.all_false() {
                break;
            }
            let Relation { is_alike, is_own, is_fenced, is_near, is_ordered } =
                self.relate(simd, old, new, is_live, part.start);
            *ordered = is_ordered;
            vacancies |= (is_ordered & is_alike).to_vector() & Vacancy::Superseded.bit(slot);
            let mut is_suspect = is_live ^ is_ordered;
            if self.effect.writes() {
                let is_equal_store = keeps_value & is_alike & (old & OVERWRITE_BIT as i64).simd_eq(0);
                let overwrites = is_live & is_alike & is_own & !is_fenced & !is_equal_store;
                new |= overwrites.to_vector() & OVERWRITE_BIT as i64;
                // Atomics might order another group after what a barrier's overwrite has hidden.
                let fenced_bit =
                    if self.clock.follows_atomics() { 0 } else { self.encoding.fenced_overwrite_bit() as i64 };
                let hides_nothing = is_equal_store & (old & fenced_bit).simd_eq(0);
                new |= (is_ordered & is_alike & !hides_nothing).to_vector() & fenced_bit;
                is_suspect &= !(hides_nothing | is_equal_store & is_near);
            }
            if is_suspect.any_true() {
                let conflicts = has_effect(simd, old, effect_set(|it| it.conflicts_with(self.effect)));
                batch.races[slot] |= (is_suspect & conflicts).to_bitmask() << part.start;
            }
        }
        let is_full = is_live & vacancies.simd_eq(0);
        if is_full.any_true() {
            vacancies |= is_full.to_vector() & self.evictions(simd, batch, part.clone(), ordered);
        }
        vacancies.store_slice(&mut batch.vacancies[part.clone()]);
        new.store_slice(&mut batch.marked_records[part]);
    }

    /// Only where `is_live` can a record be ordered.
    #[inline(always)]
    fn relate<S: Simd>(
        &self,
        simd: S,
        old: i64x4<S>,
        new: i64x4<S>,
        is_live: mask64x4<S>,
        first_lane: usize,
    ) -> Relation<S> {
        let Comparison { effect, space, encoding, clock, .. } = *self;
        let is_alike = ((old ^ new) & EFFECT_MASK as i64).simd_eq(0);
        let is_own = ((old ^ new) & encoding.item_mask() as i64).simd_eq(0);
        let is_fenced = old.simd_lt(encoding.first_at(clock.last_fence(space)) as i64);
        let is_near = is_own | self.is_in_group(old);
        // Any work-item of the group may make any part of an asynchronous copy.
        let follows_itself = mask64x4::splat(simd, !effect.is_async() || clock.members() == 0);
        let is_near_copy = is_near & has_effect(simd, old, effect_set(Effect::is_async));
        let is_awaited = old.simd_lt(encoding.first_at(clock.last_wait()) as i64);
        let mut is_ordered = is_live & is_near_copy.select(is_awaited, is_own & follows_itself | is_near & is_fenced);
        if clock.tells_items_apart() {
            let open = (is_live & !is_ordered & !is_near_copy).to_bitmask();
            is_ordered |= mask64x4::from_bitmask(simd, self.ordered_for_items(old.as_slice(), first_lane as u64, open));
        }
        Relation { is_alike, is_own, is_fenced, is_near, is_ordered }
    }

    #[inline(never)]
    fn ordered_for_items(&self, old: &[i64], first_lane: u64, candidates: u64) -> u64 {
        let is_ordered = |&index: &u64| {
            let (earlier, lane) = (self.encoding.decode(old[index as usize] as u64), first_lane + index);
            self.clock.orders_for_item(earlier, self.items.place(lane), self.space)
        };
        each_lane(candidates).filter(is_ordered).fold(0, |all, index| all | 1 << index)
    }

    #[inline(always)]
    fn is_in_group<S: Simd>(&self, record: i64x4<S>) -> mask64x4<S> {
        let (encoding, clock) = (self.encoding, self.clock);
        let from_first = (record & encoding.item_mask() as i64) - encoding.items(clock.first_item) as i64;
        from_first.simd_gt(-1) & from_first.simd_lt(encoding.items(clock.members()) as i64)
    }

    /// The vacancies of full cells, in which no record is superseded.
    #[inline(always)]
    fn evictions<S: Simd>(
        &self,
        simd: S,
        batch: &Batch,
        part: Range<usize>,
        ordered: [mask64x4<S>; MAX_SLOTS],
    ) -> i64x4<S> {
        let (zero, time_mask) = (i64x4::splat(simd, 0), self.encoding.time_mask() as i64);
        let (mut vacancies, mut other_groups, mut has_own_group) = (zero, zero, mask64x4::splat(simd, false));
        for (slot, is_ordered) in ordered.into_iter().enumerate().take(self.slots) {
            let old = i64x4::from_slice(simd, &batch.slots[slot][part.clone()]);
            let is_alike = (old & EFFECT_MASK as i64).simd_eq(effect_code(self.effect) as i64);
            has_own_group |= is_alike & self.is_in_group(old);
            other_groups |= is_alike.to_vector() & Vacancy::OtherGroup.bit(slot);
            if is_alike.all_true() {
                continue;
            }
            let is_read = has_effect(simd, old, effect_set(|it| !it.writes()));
            vacancies |= (is_ordered & is_read).to_vector() & Vacancy::EarlierRead.bit(slot);
            for before in 0..slot {
                let other = i64x4::from_slice(simd, &batch.slots[before][part.clone()]);
                let is_duplicate = !is_alike & ((old ^ other) & EFFECT_MASK as i64).simd_eq(0);
                let is_older = (other & time_mask).simd_lt(old & time_mask);
                let spare = is_older.select(zero + Vacancy::Duplicate.bit(before), zero + Vacancy::Duplicate.bit(slot));
                vacancies |= is_duplicate.to_vector() & spare;
            }
        }
        if self.clock.members() == 0 { vacancies } else { vacancies | other_groups & (!has_own_group).to_vector() }
    }
}

/// `effects` is an [`effect_set`].
#[inline(always)]
fn has_effect<S: Simd>(simd: S, record: i64x4<S>, effects: u64) -> mask64x4<S> {
    ((i64x4::splat(simd, 1) << (record & EFFECT_MASK as i64)) & effects as i64).simd_gt(0)
}
