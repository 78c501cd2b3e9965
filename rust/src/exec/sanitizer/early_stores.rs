//! Makes a store ahead of the kernel, to see whether it changes anything.
//!
//! Under its cell's lock, the next store to come then finds the value that belongs to the cell's record.
//! The kernel makes the store again, so one that [may open a lock](super::shadow::CellLayout::may_hold_locks) is only
//! compared.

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
    only_compares: bool,
) -> u64 {
    let (piece, mut at, mut unchanged) = (component_bytes.min(bytes.end - bytes.start), bytes.start, lanes);
    let replace = match (piece, only_compares) {
        (1, false) => replace::<1, true>,
        (2, false) => replace::<2, true>,
        (4, false) => replace::<4, true>,
        (_, false) => replace::<8, true>,
        (1, true) => replace::<1, false>,
        (2, true) => replace::<2, false>,
        (4, true) => replace::<4, false>,
        (_, true) => replace::<8, false>,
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

/// Gives the lanes that find `BYTES` of their value, from the bit `shift` on, in their place. If it `STORES`, all leave
/// them.
///
/// # Safety
/// Those bytes at `start` plus each lane's offset must be valid to write.
unsafe fn replace<const BYTES: usize, const STORES: bool>(
    start: u64,
    offsets: &[u64],
    values: &[u64],
    shift: u64,
    lanes: u64,
) -> u64 {
    each_lane(lanes).fold(0, |unchanged, lane| {
        let place = start.wrapping_add(offsets[lane as usize]) as *mut [u8; BYTES];
        let value = *(values[lane as usize] >> shift).to_le_bytes().first_chunk().expect("at most a word");
        // SAFETY: by the contract. A race with another work-item can only change the value read.
        unchanged | u64::from(unsafe { if STORES { place.replace(value) } else { place.read() } } == value) << lane
    })
}
