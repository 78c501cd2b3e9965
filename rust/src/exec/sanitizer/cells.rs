//! A *cell* has a few slots for the records of one location: enough for any later access to meet one that it races with,
//! if there is any.
//!
//! A location is a *granule* of an object: the largest piece that all its accesses touch whole or not at all.

#![forbid(unsafe_code)]

use super::happens_before::GroupClock;
use super::record::{Encoding, Record, Slot};
use crate::abi::Space;

/// An access that is about to be made.
pub struct Arrival<'a> {
    pub record: Record,
    /// Of its work-item, for the `clock`.
    pub place: usize,
    pub space: Space,
    pub clock: &'a GroupClock<'a>,
    pub encoding: Encoding,
    /// A cell whose first slot holds a lower word holds only records that race with nothing to come.
    pub least_live_word: u64,
}

/// How little is lost with a slot's record, the least last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Vacancy {
    None,
    /// Another group's access of the same kind. Two groups are enough to race with any third.
    OtherGroup,
    /// The cell has another of its kind.
    Duplicate,
    /// A read that is ordered before the new access.
    EarlierRead,
    Empty,
    /// Whatever races with it from now on races with the new access too.
    Superseded,
}

impl Arrival<'_> {
    /// Hands `on_race` the records that it races with, and leaves its own. No other thread may be at the cell.
    ///
    /// `keeps_value` says that it is a store of what the location holds.
    #[inline(always)]
    pub fn enter(&self, cell: &[impl Slot], keeps_value: bool, on_race: impl FnMut(Record)) {
        match cell[0].get() {
            0 => {}
            first if first < self.least_live_word => cell[1..].iter().for_each(|slot| slot.set(0)),
            _ => return self.meet_others(cell, keeps_value, on_race),
        }
        cell[0].set(self.encoding.encode(self.record));
    }

    #[inline(always)]
    fn meet_others(&self, cell: &[impl Slot], keeps_value: bool, mut on_race: impl FnMut(Record)) {
        let Arrival { record: mut new, place, space, clock, encoding, .. } = *self;
        let (mut best, mut seen_effects, mut has_own_group) = ((Vacancy::None, 0), 0u8, false);
        for (index, slot) in cell.iter().enumerate() {
            let Some(old) = encoding.decode(slot.get()) else {
                // Slots fill from the front.
                best = best.max((Vacancy::Empty, index));
                break;
            };
            let (is_ordered, is_alike) = (clock.orders(old, new, place, space), old.effect == new.effect);
            let is_equal_store = keeps_value && is_alike && !old.is_overwrite;
            if !is_ordered && old.effect.conflicts_with(new.effect) && !is_equal_store {
                on_race(old);
            }
            if is_alike && old.item == new.item && !clock.is_fenced(old, space) {
                new.is_overwrite = new.effect.writes() && !is_equal_store;
            }
            let bit = 1 << old.effect as u8;
            let vacancy = match (is_ordered, is_alike) {
                (true, true) => Vacancy::Superseded,
                (true, false) if !old.effect.writes() => Vacancy::EarlierRead,
                (_, false) if seen_effects & bit != 0 => Vacancy::Duplicate,
                (false, true) if clock.has_groups() && !clock.is_in_group(old.item) => Vacancy::OtherGroup,
                _ => Vacancy::None,
            };
            has_own_group |= is_alike && clock.is_in_group(old.item);
            let index = if vacancy == Vacancy::Duplicate { self.older_duplicate(&cell[..index], old) } else { index };
            (best, seen_effects) = (best.max((vacancy, index)), seen_effects | bit);
        }
        if best.0 > Vacancy::OtherGroup || best.0 == Vacancy::OtherGroup && !has_own_group {
            cell[best.1].set(encoding.encode(new));
        }
    }

    /// The slot to give up for a duplicate that follows `before`. A barrier may have ordered only the older of the two.
    fn older_duplicate(&self, before: &[impl Slot], duplicate: Record) -> usize {
        let is_older = |other: Record| other.effect == duplicate.effect && other.time < duplicate.time;
        before.iter().position(|slot| self.encoding.decode(slot.get()).is_some_and(is_older)).unwrap_or(before.len())
    }
}
