//! Makes a store ahead of the kernel, to see whether it changes anything.
//!
//! Under its cell's lock, the next store to come then finds the value that belongs to the cell's record.

use super::operands::Operands;
use crate::exec::lane_mask::each_lane;
use std::ops::Range;

/// Makes `bytes` of the store of each of `lanes`, which count from `first_lane`. Gives those that change nothing.
///
/// # Safety
/// For each of them, the whole store at `base` plus its offset must be valid.
#[inline(always)]
pub unsafe fn store_early(
    operands: Operands,
    component_bytes: u64,
    base: u64,
    first_lane: usize,
    lanes: u64,
    bytes: Range<u64>,
) -> u64 {
    let (piece, mut at, mut unchanged) = (component_bytes.min(bytes.end - bytes.start), bytes.start, lanes);
    let replace = match piece {
        1 => replace::<1>,
        2 => replace::<2>,
        4 => replace::<4>,
        _ => replace::<8>,
    };
    while at < bytes.end {
        let (component, shift) = (at >> component_bytes.trailing_zeros(), 8 * (at & (component_bytes - 1)));
        let (offsets, values) = (&operands.offsets()[first_lane..], &operands.values(component)[first_lane..]);
        // SAFETY: by the contract.
        unchanged &= unsafe { replace(base.wrapping_add(at), offsets, values, shift, lanes) };
        at += piece;
    }
    unchanged
}

/// Stores `BYTES` of each lane's value, from the bit `shift` on, and gives the lanes that find the same there.
///
/// # Safety
/// Those bytes at `start` plus each lane's offset must be valid to write.
unsafe fn replace<const BYTES: usize>(start: u64, offsets: &[u64], values: &[u64], shift: u64, lanes: u64) -> u64 {
    each_lane(lanes).fold(0, |unchanged, lane| {
        let place = start.wrapping_add(offsets[lane as usize]) as *mut [u8; BYTES];
        let value = *(values[lane as usize] >> shift).to_le_bytes().first_chunk().expect("at most a word");
        // SAFETY: by the contract. A race with another work-item can only change the value read.
        unchanged | u64::from(unsafe { place.replace(value) } == value) << lane
    })
}
