//! Shadow memory that all threads share. It counts in the device's budget.

use crate::exec::error::ResourceError;
use crate::exec::scratch::free_spare_scratch;
use crate::sys::memory::{Block, Purpose};
use std::ops::Deref;
use std::sync::atomic::{AtomicU32, AtomicU64};

/// They start as zeros, and take no page until they are touched.
pub struct Words(Block);

impl Words {
    pub fn new(count: u64) -> Result<Words, ResourceError> {
        let bytes = (count as usize).saturating_mul(size_of::<AtomicU64>());
        let block = Block::new(bytes, Purpose::MemoryObject).or_else(|| {
            free_spare_scratch();
            Block::new(bytes, Purpose::MemoryObject)
        });
        block.map(Words).ok_or(ResourceError::NoRoomForShadow { bytes })
    }

    /// For the one thread that has them.
    pub fn unshared(&mut self) -> &mut [u64] {
        // SAFETY: as for `deref`, and no other reference exists.
        unsafe { std::slice::from_raw_parts_mut(self.0.address() as *mut u64, self.len()) }
    }

    /// A block is used as these or as whole words, never as both.
    pub fn halves(&self) -> &[AtomicU32] {
        // SAFETY: as for `deref`.
        unsafe { std::slice::from_raw_parts(self.0.address() as *const AtomicU32, 2 * self.len()) }
    }
}

impl Deref for Words {
    type Target = [AtomicU64];

    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: a block is aligned and zeroed, and this one is reached in no other way.
        unsafe {
            std::slice::from_raw_parts(self.0.address() as *const AtomicU64, self.0.size() / size_of::<AtomicU64>())
        }
    }
}
