//! The device's memory, which memory objects and kernels' scratch memory share.
//!
//! What we allocate is zeroed, and its total is held to the device's memory size. Linux would promise more, and
//! then kill the process when the pages are touched.

use super::host;
use std::alloc::{self, Layout};
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The size of the largest OpenCL type, `long16`.
pub const ALIGNMENT: usize = 128;
const HUGE_PAGE: usize = 2 << 20;
/// Large blocks start at so many different places in a huge page (*cache colouring*). If all had the same, equal
/// indices would compete for one set of the outer caches.
const COLOURS: usize = 16;
/// Less would make loads wait for stores whose addresses only end alike (4K aliasing).
const COLOUR_BYTES: usize = 4096;
/// Scratch memory may exceed the budget by this, so that ordinary kernels still run on a device full of buffers.
const SCRATCH_OVERDRAFT_BYTES: usize = 1 << 20;

static NEXT_COLOUR: AtomicUsize = AtomicUsize::new(0);
static ALLOCATED: AtomicUsize = AtomicUsize::new(0);
/// The part of [`ALLOCATED`] that is scratch memory.
static SCRATCH: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    MemoryObject,
    /// Without which a launch can't run.
    Scratch,
    /// Which only makes a launch faster. It leaves as much free as all scratch memory takes, for other launches and
    /// for the rest of the process.
    OptionalScratch,
}

/// What [`Purpose::Scratch`] can still have.
pub fn room_for_scratch() -> usize {
    (host::memory_bytes() + SCRATCH_OVERDRAFT_BYTES).saturating_sub(ALLOCATED.load(Relaxed))
}

/// An allocation with room to align `size` bytes. Padding keeps small ones to `calloc`, which is faster than
/// `posix_memalign` and `memset`.
pub struct Block {
    start: usize,
    /// From the first aligned address to the block's own.
    shift: usize,
    share: Share,
}

impl Block {
    /// `None` if the budget or the system refuses.
    pub fn new(size: usize, purpose: Purpose) -> Option<Block> {
        let (share, layout) = (Share::take(size, purpose)?, Self::padded(size));
        if size < HUGE_PAGE {
            // SAFETY: the padding makes the layout's size non-zero.
            let start = unsafe { alloc::alloc_zeroed(layout) };
            return (!start.is_null()).then(|| Block { start: start as usize, shift: 0, share });
        }
        let (protection, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: a new anonymous mapping touches no existing memory.
        let start = unsafe { libc::mmap(ptr::null_mut(), layout.size(), protection, flags, -1, 0) };
        (start != libc::MAP_FAILED).then(|| {
            let shift = NEXT_COLOUR.fetch_add(1, Relaxed) % COLOURS * COLOUR_BYTES;
            let block = Block { start: start as usize, shift, share };
            // SAFETY: the range lies in the mapping. This is only advice, so a refusal doesn't matter.
            unsafe { libc::madvise((block.address() - shift) as *mut _, shift + size, libc::MADV_HUGEPAGE) };
            block
        })
    }

    /// A multiple of [`ALIGNMENT`].
    pub fn address(&self) -> usize {
        self.start.next_multiple_of(Self::alignment(self.size())) + self.shift
    }

    pub fn size(&self) -> usize {
        self.share.bytes
    }

    fn alignment(size: usize) -> usize {
        if size < HUGE_PAGE { ALIGNMENT } else { HUGE_PAGE }
    }

    fn padded(size: usize) -> Layout {
        let max_shift = if size < HUGE_PAGE { 0 } else { COLOURS * COLOUR_BYTES };
        Layout::array::<u8>(size + Self::alignment(size) + max_shift).expect("sizes are far below isize::MAX")
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        let layout = Self::padded(self.size());
        // SAFETY: `new` made the block in the matching way, and whatever uses it holds it alive.
        unsafe {
            if self.size() < HUGE_PAGE {
                alloc::dealloc(self.start as *mut u8, layout);
            } else {
                libc::munmap(self.start as *mut _, layout.size());
            }
        }
    }
}

/// A part of the budget, until it is dropped.
struct Share {
    bytes: usize,
    is_scratch: bool,
}

impl Share {
    fn take(bytes: usize, purpose: Purpose) -> Option<Share> {
        let limit = || match purpose {
            Purpose::MemoryObject => host::memory_bytes(),
            Purpose::Scratch => host::memory_bytes() + SCRATCH_OVERDRAFT_BYTES,
            Purpose::OptionalScratch => {
                (host::memory_bytes() + SCRATCH_OVERDRAFT_BYTES).saturating_sub(SCRATCH.load(Relaxed) + bytes)
            }
        };
        let with_share = |total: usize| total.checked_add(bytes).filter(|&total| total <= limit());
        ALLOCATED.fetch_update(Relaxed, Relaxed, with_share).ok()?;
        let is_scratch = purpose != Purpose::MemoryObject;
        if is_scratch {
            SCRATCH.fetch_add(bytes, Relaxed);
        }
        Some(Share { bytes, is_scratch })
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        ALLOCATED.fetch_sub(self.bytes, Relaxed);
        if self.is_scratch {
            SCRATCH.fetch_sub(self.bytes, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;

    #[test]
    fn large_blocks_are_aligned_and_start_in_different_sets_of_the_cache() {
        let blocks = [(); COLOURS].map(|()| Block::new(HUGE_PAGE, Purpose::MemoryObject).unwrap());
        for block in &blocks {
            assert!(block.address().is_multiple_of(ALIGNMENT));
            assert!(block.address() + HUGE_PAGE <= block.start + Block::padded(HUGE_PAGE).size());
        }
        // Other tests may take colours in between.
        assert!(blocks.iter().map(|block| block.address() % (COLOURS * COLOUR_BYTES)).unique().count() > COLOURS / 4);
    }
}
