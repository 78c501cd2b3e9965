//! Turns each lane's neighbouring components into one vector for each component, and back.
//!
//! Shuffles are fastest within a register's aligned blocks. So where the plan says so, each lane's components are moved
//! a block at a time, straight to or from the block of a register in which they belong. LLVM makes much slower code of
//! one general shuffle.

use crate::compiler::codegen::simd::Simd;
use crate::compiler::llvm::{Builder, Type, Value};

/// The lanes whose components fill one machine vector each.
fn tile_lanes(simd: Simd, component: Type) -> u64 {
    simd.lanes.min(simd.register_bits / u64::from(component.bits()))
}

/// Takes each lane's block of `length` components, and gives each component's lanes.
pub fn blocks_to_components(simd: Simd, component: Type, length: u64, block_of: impl Fn(u64) -> Value) -> Vec<Value> {
    let tile_lanes = tile_lanes(simd, component);
    let tile = |first: u64| {
        let row =
            |row| simd.concatenate((first + row..first + tile_lanes).step_by(length as usize).map(&block_of).collect());
        transpose_blocks(simd.builder, (0..length).map(row).collect())
    };
    let tiles: Vec<Vec<Value>> = (0..simd.lanes).step_by(tile_lanes as usize).map(tile).collect();
    (0..length as usize).map(|index| simd.concatenate(tiles.iter().map(|tile| tile[index]).collect())).collect()
}

/// The reverse, for up to `length` components.
pub fn components_to_blocks(simd: Simd, length: u64, components: &[Value]) -> Vec<Value> {
    let (builder, tile_lanes, count) = (simd.builder, tile_lanes(simd, components[0].ty()), components.len());
    let tile = |first: u64| {
        let part = |index: usize| builder.pick(components[index.min(count - 1)], first..first + tile_lanes);
        let rows = transpose_blocks(builder, (0..length as usize).map(part).collect());
        (0..tile_lanes).map(move |lane| {
            let start = lane - lane % length;
            builder.pick(rows[(lane % length) as usize], start..start + count as u64)
        })
    };
    (0..simd.lanes).step_by(tile_lanes as usize).flat_map(tile).collect()
}

/// Transposes the square that each block position makes across `rows`.
fn transpose_blocks(builder: &Builder, mut rows: Vec<Value>) -> Vec<Value> {
    let (length, width, half) = (rows.len() as u64, rows[0].ty().count(), rows.len() / 2);
    for _ in 0..length.ilog2() {
        let unpack = |row: usize| {
            let from = (row % 2 * half) as u64;
            let pick = |place: u64| place % 2 * width + place - place % length + from + place % length / 2;
            builder.shuffle(rows[row / 2], rows[row / 2 + half], (0..width).map(pick))
        };
        rows = (0..rows.len()).map(unpack).collect();
    }
    rows
}
