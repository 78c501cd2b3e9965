//! Whether an earlier access is ordered before the one that a work-item is making.
//!
//! A group has one clock, which goes on at each barrier and each atomic. Barriers are followed exactly. For atomics,
//! vector clocks of millions of work-items would be too large, so they are taken to order more than they may: a
//! work-item has seen what another did before its latest atomic, if it has used the result of an atomic on a location
//! that the other has ever updated. That can hide a race, but makes none up.

#![forbid(unsafe_code)]

use super::numbering::Numbering;
use super::record::Record;
use super::words::Words;
use crate::abi::{AWAITS_COPIES, GLOBAL_FENCE, LOCAL_FENCE, Probe, SUB_GROUP_ITEMS, Space};
use crate::exec::error::ResourceError;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A set of atomic locations, as one bit for each hash of a [location](super::shadow::LaunchShadow::locations).
type Locations = u64;

/// The bits for global memory. The rest are for local memory, whose atomics order nothing between groups by themselves.
const GLOBAL_BITS: u64 = 48;
const GLOBAL_LOCATIONS: Locations = (1 << GLOBAL_BITS) - 1;

fn bit_of(space: Space, location: u64) -> u64 {
    // Fibonacci hashing.
    let hash = location.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> u32::BITS;
    let bits = if space == Space::Local { GLOBAL_BITS..Locations::BITS.into() } else { 0..GLOBAL_BITS };
    bits.start + ((hash * (bits.end - bits.start)) >> u32::BITS)
}

/// What work-items have published through atomics. An entry is a time and [`Locations`], and has one writer.
pub struct Releases {
    by_item: Words,
    /// What a group's barriers had ordered before any member's atomic.
    by_group: Words,
    /// For each location, those that had been acquired by whoever updated it.
    relayed: [AtomicU64; Locations::BITS as usize],
}

impl Releases {
    pub fn new(numbering: &Numbering) -> Result<Releases, ResourceError> {
        let groups = if numbering.is_flat() { 0 } else { numbering.groups() };
        let by_item = Words::new((numbering.groups() * numbering.group_items()).saturating_mul(2))?;
        Ok(Releases { by_item, by_group: Words::new(2 * groups)?, relayed: std::array::from_fn(|_| AtomicU64::new(0)) })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.by_item) + size_of_val(&*self.by_group)
    }

    /// `acquired`, with all that has been relayed to those.
    fn closure(&self, mut acquired: Locations) -> Locations {
        let mut followed = 0;
        while acquired != followed {
            let next = (acquired & !followed).trailing_zeros();
            followed |= 1 << next;
            acquired |= self.relayed[next as usize].load(Relaxed);
        }
        acquired
    }
}

fn publish(entries: &[AtomicU64], index: u64, time: u64, location: Locations) {
    if let Some([latest, locations]) = entries.as_chunks().0.get(index as usize) {
        latest.store(time, Relaxed);
        locations.store(locations.load(Relaxed) | location, Relaxed);
    }
}

fn published_since(entries: &[AtomicU64], index: u64, time: u64) -> Locations {
    match entries.as_chunks().0.get(index as usize) {
        Some([latest, locations]) if latest.load(Relaxed) > time => locations.load(Relaxed),
        _ => 0,
    }
}

/// What two accesses of one group lack to be ordered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Missing {
    Barrier,
    Fence,
    Wait,
}

/// For the group that a thread is running or, in a flat geometry, its vector.
pub struct GroupClock<'a> {
    releases: Option<&'a Releases>,
    group_items: u64,
    pub first_item: u64,
    pub time: u64,
    /// The times just after the last barrier of each kind.
    last_barrier: u64,
    last_local_fence: u64,
    last_global_fence: u64,
    last_wait: u64,
    /// Of the group or of any sub-group.
    last_meeting: u64,
    /// By sub-group, the times just after its own last barrier with each fence. Empty until there is one.
    sub_group_fences: Vec<[u64; 2]>,
    next_flags: u64,
    /// By place in the group or the vector, since the last barrier.
    acquired: Vec<Locations>,
    acquired_by_group: Locations,
}

impl<'a> GroupClock<'a> {
    /// `places` are the work-items that it serves at once.
    pub fn new(releases: Option<&'a Releases>, numbering: &Numbering, first_item: u64, places: u64) -> GroupClock<'a> {
        GroupClock {
            releases,
            group_items: numbering.group_items(),
            first_item,
            time: 0,
            last_barrier: 0,
            last_local_fence: 0,
            last_global_fence: 0,
            last_wait: 0,
            last_meeting: 0,
            sub_group_fences: Vec::new(),
            next_flags: LOCAL_FENCE | GLOBAL_FENCE,
            acquired: vec![0; if releases.is_some() { places as usize } else { 0 }],
            acquired_by_group: 0,
        }
    }

    pub fn set_next_flags(&mut self, flags: u64) {
        self.next_flags = flags;
    }

    pub fn pass_barrier(&mut self) {
        let flags = std::mem::replace(&mut self.next_flags, LOCAL_FENCE | GLOBAL_FENCE);
        self.time += 1;
        (self.last_barrier, self.last_meeting) = (self.time, self.time);
        for (flag, last) in [
            (LOCAL_FENCE, &mut self.last_local_fence),
            (GLOBAL_FENCE, &mut self.last_global_fence),
            (AWAITS_COPIES, &mut self.last_wait),
        ] {
            if flags & flag != 0 {
                *last = self.time;
            }
        }
        self.acquired_by_group |= self.acquired.iter_mut().map(std::mem::take).fold(0, |all, own| all | own);
    }

    /// For the sub-group that starts at `place`.
    pub fn pass_sub_group_barrier(&mut self, place: usize, flags: u64) {
        self.time += 1;
        self.last_meeting = self.time;
        self.sub_group_fences.resize(self.group_items.div_ceil(SUB_GROUP_ITEMS) as usize, [0; 2]);
        let fences =
            self.sub_group_fences[place / SUB_GROUP_ITEMS as usize].iter_mut().zip([LOCAL_FENCE, GLOBAL_FENCE]);
        fences.filter(|(_, fence)| flags & fence != 0).for_each(|(last, _)| *last = self.time);
        if let Some(members) = self.acquired.chunks_mut(SUB_GROUP_ITEMS as usize).nth(place / SUB_GROUP_ITEMS as usize)
        {
            let all = members.iter().fold(0, |all, own| all | own);
            members.fill(all);
        }
    }

    /// For an `earlier` access of this group.
    fn is_fenced_in_sub_group(&self, earlier: Record, place: usize, space: Space) -> bool {
        let sub_group = place as u64 / SUB_GROUP_ITEMS;
        self.sub_group_fences.get(sub_group as usize).is_some_and(|&[local, global]| {
            (earlier.item - self.first_item) / SUB_GROUP_ITEMS == sub_group
                && earlier.time < if space == Space::Local { local } else { global }
        })
    }

    pub fn follows_atomics(&self) -> bool {
        self.releases.is_some()
    }

    /// Notes an atomic at `location`, once its record is made. The clock must then [go on](GroupClock::time).
    pub fn synchronise(&mut self, item: u64, place: usize, location: u64, probe: &Probe) {
        let Some(releases) = self.releases else { return };
        let (index, acquires, updates) = (bit_of(probe.space, location), probe.acquires, probe.effect.writes());
        if updates {
            let (relayed, own) = (&releases.relayed[index as usize], self.acquired[place] | self.acquired_by_group);
            if own & !relayed.load(Relaxed) != 0 {
                relayed.fetch_or(own, Relaxed);
            }
            publish(&releases.by_item, item, self.time + 1, 1 << index);
            publish(&releases.by_group, item / self.group_items, self.last_meeting, 1 << index);
        }
        self.acquired[place] |= Locations::from(acquires) << index;
    }

    fn is_in_group(&self, item: u64) -> bool {
        item.wrapping_sub(self.first_item) < self.members()
    }

    /// The work-items of the group. One that is alone counts as being in none.
    pub fn members(&self) -> u64 {
        if self.group_items > 1 { self.group_items } else { 0 }
    }

    /// What the group did to `space` before this time is ordered, but for an asynchronous copy.
    pub fn last_fence(&self, space: Space) -> u64 {
        if space == Space::Local { self.last_local_fence } else { self.last_global_fence }
    }

    /// The group's asynchronous copies from before this time have ended.
    pub fn last_wait(&self) -> u64 {
        self.last_wait
    }

    /// Whether [`GroupClock::orders_for_item`] can be true.
    pub fn tells_items_apart(&self) -> bool {
        self.releases.is_some() || !self.sub_group_fences.is_empty()
    }

    /// Whether atomics or a sub-group's barrier order an access before what the work-item at `place` does now.
    #[inline]
    pub fn orders_for_item(&self, earlier: Record, place: usize, space: Space) -> bool {
        if self.is_in_group(earlier.item) && self.is_fenced_in_sub_group(earlier, place, space) {
            return true;
        }
        self.releases.is_some_and(|releases| {
            let published = published_since(&releases.by_item, earlier.item, earlier.time)
                | published_since(&releases.by_group, earlier.item / self.group_items, earlier.time);
            let acquired = self.acquired[place] | self.acquired_by_group;
            let shared = if self.is_in_group(earlier.item) { Locations::MAX } else { GLOBAL_LOCATIONS };
            let is_relayed = || published & releases.closure(releases.closure(acquired) & shared) != 0;
            published != 0 && (published & acquired & shared != 0 || is_relayed())
        })
    }

    /// For an access of this group that is not ordered.
    pub fn missing_after(&self, earlier: Record) -> Missing {
        match earlier.effect.is_async() {
            true => Missing::Wait,
            false if earlier.time < self.last_barrier => Missing::Fence,
            false => Missing::Barrier,
        }
    }
}
