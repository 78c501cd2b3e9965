//! One access to one location, and its encoding in a word.

#![forbid(unsafe_code)]

use crate::abi::Effect;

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
}

const EFFECT_BITS: u32 = 3;
const SITE_SHIFT: u32 = EFFECT_BITS + 1;
const MIN_TIME_BITS: u32 = 8;

impl Encoding {
    /// `None` if a word is too short.
    pub fn new(sites: u64, items: u64) -> Option<Encoding> {
        let bits_below = |count: u64| u64::BITS - count.saturating_sub(1).leading_zeros();
        let item_shift = SITE_SHIFT + bits_below(sites);
        let time_shift = item_shift + bits_below(items);
        (time_shift + MIN_TIME_BITS <= u64::BITS).then_some(Encoding { item_shift, time_shift })
    }

    /// A time that is too late to fit seems earlier than it is, which can hide a race but makes none up.
    #[inline]
    pub fn encode(self, record: Record) -> u64 {
        (record.effect as u64 + 1)
            | u64::from(record.is_overwrite) << EFFECT_BITS
            | u64::from(record.site) << SITE_SHIFT
            | record.item << self.item_shift
            | record.time.min(u64::MAX >> self.time_shift) << self.time_shift
    }

    #[inline]
    pub fn decode(self, word: u64) -> Option<Record> {
        let field = |from: u32, to: u32| (word & !(u64::MAX << to)) >> from;
        Some(Record {
            effect: *Effect::ALL.get((field(0, EFFECT_BITS) as usize).checked_sub(1)?)?,
            is_overwrite: field(EFFECT_BITS, SITE_SHIFT) != 0,
            site: field(SITE_SHIFT, self.item_shift) as u32,
            item: field(self.item_shift, self.time_shift),
            time: word >> self.time_shift,
        })
    }
}
