//! One access to one location, and its encoding in a word.

#![forbid(unsafe_code)]

use crate::abi::Effect;
use std::cell::Cell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Record {
    pub effect: Effect,
    /// The index of its probe among the runtime calls.
    pub site: u32,
    pub item: u64,
    /// On its group's clock.
    pub time: u64,
}

/// From the lowest bit: the effect plus one, [`OVERWRITE_BIT`], [`Encoding::fenced_overwrite_bit`], the site, the item
/// and the time. So 0 is no record, and a later record is a greater word. The top bit stays clear, since AVX2 compares
/// only signed words.
#[derive(Clone, Copy)]
pub struct Encoding {
    site_shift: u32,
    item_shift: u32,
    time_shift: u32,
    /// Records have no time, and seem later than every barrier.
    is_timeless: bool,
}

const EFFECT_BITS: u32 = 3;
pub const EFFECT_MASK: u64 = (1 << EFFECT_BITS) - 1;
/// The work-item has updated the location, or stored another value there, since its last barrier. So another's store
/// races with it even if that has an equal value.
pub const OVERWRITE_BIT: u64 = 1 << EFFECT_BITS;
const MIN_TIME_BITS: u32 = 8;
/// Greater than every record, since its effect is none.
const END_OF_TIME: u64 = i64::MAX as u64;
/// In a cell's first slot while a lane is at the cell. Its effect is none either.
pub const LOCKED: u64 = EFFECT_MASK;

pub fn effect_code(effect: Effect) -> u64 {
    effect as u64 + 1
}

/// One bit for the [code](effect_code) of each effect that passes `test`.
pub fn effect_set(test: impl Fn(Effect) -> bool) -> u64 {
    Effect::ALL.into_iter().filter(|&it| test(it)).fold(0, |set, it| set | 1 << effect_code(it))
}

impl Encoding {
    /// `None` if a word is too short.
    pub fn new(sites: u64, items: u64, is_timeless: bool) -> Option<Encoding> {
        let bits_below = |count: u64| u64::BITS - count.saturating_sub(1).leading_zeros();
        let site_shift = EFFECT_BITS + if is_timeless { 1 } else { 2 };
        let item_shift = site_shift + bits_below(sites);
        let time_shift = item_shift + bits_below(items);
        (time_shift + MIN_TIME_BITS < u64::BITS).then_some(Encoding { site_shift, item_shift, time_shift, is_timeless })
    }

    /// Whether half a word holds a record.
    pub fn is_narrow(self) -> bool {
        self.is_timeless && self.time_shift <= u32::BITS
    }

    /// As [`OVERWRITE_BIT`], for what the group did before a barrier. That only other groups can race with.
    pub fn fenced_overwrite_bit(self) -> u64 {
        if self.is_timeless { 0 } else { OVERWRITE_BIT << 1 }
    }

    pub fn item_mask(self) -> u64 {
        (1 << self.time_shift) - (1 << self.item_shift)
    }

    pub fn time_mask(self) -> u64 {
        u64::MAX << self.time_shift
    }

    /// A number of work-items, in the place of a record's item.
    pub fn items(self, count: u64) -> u64 {
        count << self.item_shift
    }

    /// The records from before `time` are the words below this.
    pub fn first_at(self, time: u64) -> u64 {
        match self.is_timeless {
            true => 0,
            false if time > self.latest_time() => END_OF_TIME,
            false => time << self.time_shift,
        }
    }

    fn latest_time(self) -> u64 {
        END_OF_TIME >> self.time_shift
    }

    /// A time that is too late to fit seems earlier than it is, which can hide a race but makes none up.
    #[inline]
    pub fn encode(self, record: Record) -> u64 {
        let time = if self.is_timeless { 0 } else { record.time.min(self.latest_time()) };
        effect_code(record.effect)
            | u64::from(record.site) << self.site_shift
            | self.items(record.item)
            | time << self.time_shift
    }

    #[inline]
    pub fn decode(self, word: u64) -> Record {
        Record {
            effect: Effect::ALL[(word & EFFECT_MASK) as usize - 1],
            site: ((word & !(u64::MAX << self.item_shift)) >> self.site_shift) as u32,
            item: (word & self.item_mask()) >> self.item_shift,
            time: if self.is_timeless { u64::MAX } else { word >> self.time_shift },
        }
    }
}

/// Holds one encoded record. A cell's first slot is also its lock.
pub trait Slot {
    fn get(&self) -> u64;
    /// Lifts the lock, if it is one.
    fn set(&self, record: u64);
    /// Leaves [`LOCKED`], and gives what was there.
    fn lock(&self) -> u64;
}

/// For local memory, whose cells one thread has to itself.
impl Slot for Cell<u64> {
    fn get(&self) -> u64 {
        Cell::get(self)
    }

    fn set(&self, record: u64) {
        Cell::set(self, record);
    }

    fn lock(&self) -> u64 {
        self.replace(LOCKED)
    }
}

impl Slot for AtomicU64 {
    fn get(&self) -> u64 {
        self.load(Relaxed)
    }

    fn set(&self, record: u64) {
        self.store(record, Release);
    }

    fn lock(&self) -> u64 {
        self.swap(LOCKED, Acquire)
    }
}

/// For a [narrow](Encoding::is_narrow) encoding.
impl Slot for AtomicU32 {
    fn get(&self) -> u64 {
        self.load(Relaxed).into()
    }

    fn set(&self, record: u64) {
        self.store(record as u32, Release);
    }

    fn lock(&self) -> u64 {
        self.swap(LOCKED as u32, Acquire).into()
    }
}
