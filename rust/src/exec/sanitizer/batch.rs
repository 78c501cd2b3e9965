//! Up to 16 lanes of one access to one object, beside copies of their [cells](super::cells), in columns that SIMD code
//! can load.
//!
//! A lane's cell is locked from the gather to the scatter, so no two lanes that are compared at once have the same.

#![forbid(unsafe_code)]

use super::operands::Target;
use super::record::{LOCKED, Slot};
use crate::exec::lane_mask::each_lane;
use fearless_simd::{i64x4, prelude::*, u64x4};

pub const MAX_SLOTS: usize = 4;
pub const BATCH_LANES: usize = 16;
/// Of a SIMD vector, on every CPU.
pub const VECTOR_LANES: usize = 4;

type Column<T = i64> = [T; BATCH_LANES];

#[derive(Default)]
#[repr(C, align(64))]
pub struct Batch {
    /// The index of each lane's cell, among its object's.
    pub cells: Column<u64>,
    /// What the cells hold, slot by slot.
    pub slots: [Column; MAX_SLOTS],
    pub records: Column,
    /// The same, with what the comparison has found out about overwrites.
    pub marked_records: Column,
    /// Bits for the slots that a lane may take for its record, [`MAX_SLOTS`] for each reason. The highest is the best.
    pub vacancies: Column,
    /// The lanes that store what their location holds.
    pub keeps_value: u64,
    /// By slot, the lanes that race with its record.
    pub races: [u64; MAX_SLOTS],
}

/// Sets of a batch's lanes.
#[derive(Clone, Copy)]
pub struct Places {
    /// Whose access lies in the object.
    pub inside: u64,
    /// Whose offset is that of the lane before.
    repeating: u64,
}

impl Places {
    /// The first of `lanes` in each run of equal offsets.
    #[inline(always)]
    pub fn first_ones(self, lanes: u64) -> u64 {
        // A carry goes from each of these to the end of its run.
        let followers = lanes << 1 & self.repeating;
        lanes & !((((self.repeating + followers) ^ self.repeating) | followers) & self.repeating)
    }

    #[inline(always)]
    pub fn first_two(self, lanes: u64) -> u64 {
        let first = self.first_ones(lanes);
        first | self.first_ones(lanes ^ first)
    }
}

impl Batch {
    #[inline(always)]
    pub fn set_records<S: Simd>(&mut self, simd: S, first: u64, step: u64) {
        let mut records = i64x4::from_fn(simd, |lane| lane as i64) * step as i64 + first as i64;
        for part in self.records.chunks_exact_mut(VECTOR_LANES) {
            records.store_slice(part);
            records += step.wrapping_mul(VECTOR_LANES as u64) as i64;
        }
    }

    /// Finds each lane's first cell. `rows` are the objects and the offsets, which may be shorter than a batch.
    #[inline(always)]
    pub fn locate<S: Simd>(&mut self, simd: S, rows: [&[u64]; 2], target: Target, granule_shift: u32) -> Places {
        let mut padded;
        let [objects, offsets]: [&Column<u64>; 2] = match (rows[0].first_chunk(), rows[1].first_chunk()) {
            (Some(objects), Some(offsets)) => [objects, offsets],
            _ => {
                padded = [[0; BATCH_LANES]; 2];
                padded.iter_mut().zip(rows).for_each(|(padded, row)| padded[..row.len()].copy_from_slice(row));
                padded.each_ref()
            }
        };
        let (mut inside, mut repeating) = (0, 0);
        for first in (0..BATCH_LANES).step_by(VECTOR_LANES) {
            let part = first..first + VECTOR_LANES;
            let is_target = u64x4::from_slice(simd, &objects[part.clone()]).simd_eq(target.named_as);
            let given = u64x4::from_slice(simd, &offsets[part.clone()]);
            let (offset, before) =
                (given - target.first_offset, given.shift_elements_right::<1>(offsets[first.max(1) - 1]));
            inside |= (is_target & offset.simd_le(target.last)).to_bitmask() << first;
            repeating |= given.simd_eq(before).to_bitmask() << first;
            (offset >> granule_shift).store_slice(&mut self.cells[part]);
        }
        Places { inside, repeating: repeating & !1 }
    }

    /// For an access of several granules.
    #[inline(always)]
    pub fn go_to_next_cells(&mut self) {
        self.cells = self.cells.map(|cell| cell.wrapping_add(1));
    }

    /// Gives those of `lanes` whose cells neither another thread nor a lower lane had locked.
    #[inline(never)]
    pub fn lock_and_gather<T: Slot, const SLOTS: usize>(&mut self, cells: &[[T; SLOTS]], lanes: u64) -> u64 {
        let mut locked = lanes;
        for lane in each_lane(lanes).map(|it| it as usize % BATCH_LANES) {
            let cell = &cells[self.cells[lane] as usize];
            match cell[0].lock() {
                LOCKED => locked ^= 1 << lane,
                first => {
                    self.slots[0][lane] = first as i64;
                    (1..SLOTS).for_each(|slot| self.slots[slot][lane] = cell[slot].get() as i64);
                }
            }
        }
        locked
    }

    /// Leaves each lane's record in its best vacancy, if it has one. Gives `lanes`.
    #[inline(never)]
    pub fn scatter_and_unlock<T: Slot, const SLOTS: usize>(&mut self, cells: &[[T; SLOTS]], lanes: u64) -> u64 {
        for lane in each_lane(lanes).map(|it| it as usize % BATCH_LANES) {
            let (cell, record) = (&cells[self.cells[lane] as usize], self.marked_records[lane] as u64);
            match (self.vacancies[lane] as u64).checked_ilog2().map(|bit| bit as usize % MAX_SLOTS) {
                Some(0) => cell[0].set(record),
                vacancy => {
                    vacancy.and_then(|slot| cell.get(slot)).inspect(|slot| slot.set(record));
                    cell[0].set(self.slots[0][lane] as u64);
                }
            }
        }
        lanes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_run_of_equal_offsets_keeps_its_first_lanes() {
        for (repeating, lanes) in itertools::iproduct!((0..1 << 8).step_by(2), 0..1u64 << 8) {
            let run_of = |lane: u64| (0..=lane).rfind(|first| repeating >> first & 1 == 0);
            let rank = |lane| each_lane(lanes).filter(|&other| other < lane && run_of(other) == run_of(lane)).count();
            let first = |count| each_lane(lanes).filter(|&it| rank(it) < count).map(|it| 1 << it).sum::<u64>();
            let places = Places { inside: 0, repeating };
            assert_eq!([places.first_ones(lanes), places.first_two(lanes)], [first(1), first(2)]);
        }
    }
}
