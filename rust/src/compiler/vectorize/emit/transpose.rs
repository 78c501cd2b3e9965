//! Turns each lane's neighbouring components into one vector for each component, and back.
//!
//! x86 shuffles fastest within 128-bit blocks. So each lane's components are moved a block at a time, straight to or
//! from the block of a register in which they belong. LLVM makes much slower code of one general shuffle.

use super::Emitter;
use crate::compiler::llvm::{Type, Value};

const BLOCK_BITS: u64 = 128;

impl Emitter<'_, '_> {
    /// The components in a block, if so many of this type are best moved in blocks.
    pub(super) fn block_length(&self, component: Type, components: u64) -> Option<u64> {
        let length = BLOCK_BITS / u64::from(component.bits());
        (matches!(length, 2 | 4) && 2 * components > length && self.lanes >= length).then_some(length)
    }

    /// The lanes whose components fill one machine vector each.
    fn tile_lanes(&self, length: u64) -> u64 {
        self.lanes.min(length * self.plan.cpu.native_lanes() * 32 / BLOCK_BITS)
    }

    /// Takes each lane's block of `length` components, and gives each component's lanes.
    pub(super) fn blocks_to_components(&self, length: u64, block_of: impl Fn(u64) -> Value) -> Vec<Value> {
        let tile_lanes = self.tile_lanes(length);
        let tile = |first: u64| {
            let row = |row| {
                self.concatenate((first + row..first + tile_lanes).step_by(length as usize).map(&block_of).collect())
            };
            self.transpose_blocks((0..length).map(row).collect())
        };
        let tiles: Vec<Vec<Value>> = (0..self.lanes).step_by(tile_lanes as usize).map(tile).collect();
        (0..length as usize).map(|index| self.concatenate(tiles.iter().map(|tile| tile[index]).collect())).collect()
    }

    /// The reverse, for up to `length` components.
    pub(super) fn components_to_blocks(&self, length: u64, components: &[Value]) -> Vec<Value> {
        let (builder, tile_lanes, count) = (self.builder, self.tile_lanes(length), components.len());
        let tile = |first: u64| {
            let part = |index: usize| builder.pick(components[index.min(count - 1)], first..first + tile_lanes);
            let rows = self.transpose_blocks((0..length as usize).map(part).collect());
            (0..tile_lanes).map(move |lane| {
                let start = lane - lane % length;
                builder.pick(rows[(lane % length) as usize], start..start + count as u64)
            })
        };
        (0..self.lanes).step_by(tile_lanes as usize).flat_map(tile).collect()
    }

    /// Transposes the square that each block position makes across `rows`.
    fn transpose_blocks(&self, mut rows: Vec<Value>) -> Vec<Value> {
        let (length, width) = (rows.len() as u64, rows[0].ty().count());
        let half = rows.len() / 2;
        for _ in 0..length.ilog2() {
            let unpack = |row: usize| {
                let from = (row % 2 * half) as u64;
                let pick = |place: u64| place % 2 * width + place - place % length + from + place % length / 2;
                self.builder.shuffle(rows[row / 2], rows[row / 2 + half], (0..width).map(pick))
            };
            rows = (0..rows.len()).map(unpack).collect();
        }
        rows
    }
}
