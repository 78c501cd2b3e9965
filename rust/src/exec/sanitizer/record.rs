//! One access to one location, and its encoding in a word.

#![forbid(unsafe_code)]

use crate::abi::Effect;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Record {
    pub effect: Effect,
    /// The work-item has stored another value here since its last barrier. So an equal value is no excuse for another.
    pub is_overwrite: bool,
    /// The index of its probe among the runtime calls.
    pub site: u32,
    pub item: u64,
    /// On its group's clock.
    pub time: u64,
}

/// From the lowest bit: the effect plus one, `is_overwrite`, the site, the item and the time. So 0 is no record.
#[derive(Clone, Copy)]
pub struct Encoding {
    item_shift: u32,
    time_shift: u32,
    /// Records have no time, and seem later than every barrier.
    is_timeless: bool,
}

const EFFECT_BITS: u32 = 3;
const SITE_SHIFT: u32 = EFFECT_BITS + 1;
const MIN_TIME_BITS: u32 = 8;

impl Encoding {
    /// `None` if a word is too short.
    pub fn new(sites: u64, items: u64, is_timeless: bool) -> Option<Encoding> {
        let bits_below = |count: u64| u64::BITS - count.saturating_sub(1).leading_zeros();
        let item_shift = SITE_SHIFT + bits_below(sites);
        let time_shift = item_shift + bits_below(items);
        (time_shift + MIN_TIME_BITS <= u64::BITS).then_some(Encoding { item_shift, time_shift, is_timeless })
    }

    /// Whether half a word holds a record.
    pub fn is_narrow(self) -> bool {
        self.is_timeless && self.time_shift <= u32::BITS
    }

    /// The least word of a record from `time` on.
    pub fn first_at(self, time: u64) -> u64 {
        time.min(u64::MAX >> self.time_shift) << self.time_shift
    }

    /// A time that is too late to fit seems earlier than it is, which can hide a race but makes none up.
    #[inline]
    pub fn encode(self, record: Record) -> u64 {
        let time = if self.is_timeless { 0 } else { record.time.min(u64::MAX >> self.time_shift) };
        (record.effect as u64 + 1)
            | u64::from(record.is_overwrite) << EFFECT_BITS
            | u64::from(record.site) << SITE_SHIFT
            | record.item << self.item_shift
            | time << self.time_shift
    }

    #[inline]
    pub fn decode(self, word: u64) -> Option<Record> {
        let field = |from: u32, to: u32| (word & !(u64::MAX << to)) >> from;
        Some(Record {
            effect: *Effect::ALL.get((field(0, EFFECT_BITS) as usize).checked_sub(1)?)?,
            is_overwrite: field(EFFECT_BITS, SITE_SHIFT) != 0,
            site: field(SITE_SHIFT, self.item_shift) as u32,
            item: field(self.item_shift, self.time_shift),
            time: if self.is_timeless { u64::MAX } else { word >> self.time_shift },
        })
    }
}

/// Holds one encoded record.
pub trait Slot {
    fn get(&self) -> u64;
    fn set(&self, record: u64);
}

impl Slot for AtomicU64 {
    fn get(&self) -> u64 {
        self.load(Relaxed)
    }

    fn set(&self, record: u64) {
        self.store(record, Relaxed);
    }
}

/// For a [narrow](Encoding::is_narrow) encoding.
impl Slot for AtomicU32 {
    fn get(&self) -> u64 {
        self.load(Relaxed).into()
    }

    fn set(&self, record: u64) {
        self.store(record as u32, Relaxed);
    }
}
