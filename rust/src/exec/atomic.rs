//! Atomic operations on device memory, for the runtime's own use. A cell has `BYTES`, at most 8, and its value is
//! extended with zeros.

use crate::abi::AtomicKind;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::SeqCst};

/// What a cell holds after the operation. Only a compare-and-swap has a second operand.
#[inline]
pub fn updated<const BYTES: usize>(kind: AtomicKind, old: u64, [operand, replacement]: [u64; 2]) -> u64 {
    let unused_bits = 64 - 8 * BYTES;
    let signed = |value: &u64| (value << unused_bits) as i64;
    let new = match kind {
        AtomicKind::Add => old.wrapping_add(operand),
        AtomicKind::Sub => old.wrapping_sub(operand),
        AtomicKind::And => old & operand,
        AtomicKind::Or => old | operand,
        AtomicKind::Xor => old ^ operand,
        AtomicKind::SignedMin => std::cmp::min_by_key(old, operand, signed),
        AtomicKind::SignedMax => std::cmp::max_by_key(old, operand, signed),
        AtomicKind::UnsignedMin => old.min(operand),
        AtomicKind::UnsignedMax => old.max(operand),
        AtomicKind::Swap => operand,
        AtomicKind::CompareSwap if old == operand => replacement,
        AtomicKind::CompareSwap => old,
    };
    new & (u64::MAX >> unused_bits)
}

/// # Safety
/// `cell` must be valid and aligned, and have 4 or 8 bytes.
#[inline]
pub unsafe fn load<const BYTES: usize>(cell: *mut u8) -> u64 {
    // SAFETY: by the contract.
    unsafe {
        match BYTES {
            4 => AtomicU32::from_ptr(cell.cast()).load(SeqCst).into(),
            _ => AtomicU64::from_ptr(cell.cast()).load(SeqCst),
        }
    }
}

/// Returns the old value.
///
/// # Safety
/// `cell` must be valid and aligned.
#[inline]
pub unsafe fn apply<const BYTES: usize>(kind: AtomicKind, cell: *mut u8, operands: [u64; 2]) -> u64 {
    let updated = |old: u64| updated::<BYTES>(kind, old, operands);
    // SAFETY: by the contract.
    unsafe {
        match BYTES {
            1 => AtomicU8::from_ptr(cell).update(SeqCst, SeqCst, |old| updated(old.into()) as u8).into(),
            2 => AtomicU16::from_ptr(cell.cast()).update(SeqCst, SeqCst, |old| updated(old.into()) as u16).into(),
            4 => AtomicU32::from_ptr(cell.cast()).update(SeqCst, SeqCst, |old| updated(old.into()) as u32).into(),
            _ => AtomicU64::from_ptr(cell.cast()).update(SeqCst, SeqCst, updated),
        }
    }
}
