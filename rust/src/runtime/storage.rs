//! The bytes of memory objects.
//!
//! What we allocate is zeroed, and its total is held to the device's memory size. Linux would promise more, and
//! then kill the process when the pages are touched.

use super::callbacks::Destructors;
use super::host;
use std::alloc::{self, Layout};
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const HUGE_PAGE: usize = 2 << 20;

static ALLOCATED: AtomicUsize = AtomicUsize::new(0);

pub struct Storage {
    address: usize,
    size: usize,
    /// `None` for the application's memory.
    _block: Option<Block>,
    kept: Destructors,
}

impl Storage {
    /// The size of the largest OpenCL type, `long16`.
    pub const ALIGNMENT: usize = 128;

    /// `size` is at most [`host::max_allocation_bytes`].
    pub fn allocate(size: usize) -> Option<Storage> {
        let block = Block::new(size)?;
        Some(Storage { address: block.aligned_start(), size, _block: Some(block), kept: Destructors::default() })
    }

    /// # Safety
    /// The bytes must stay readable and writable while the storage lives.
    pub unsafe fn on_host(address: usize, size: usize) -> Storage {
        Storage { address, size, _block: None, kept: Destructors::default() }
    }

    pub fn address(&self) -> usize {
        self.address
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Keeps `owner` until the storage dies, and then drops it where a destructor callback would run.
    pub fn keep(&self, owner: impl Send + 'static) {
        self.kept.add(move || drop(owner));
    }
}

/// An allocation with room to align `size` bytes. Padding keeps small ones to `calloc`, which is faster than
/// `posix_memalign` and `memset`.
struct Block {
    start: usize,
    size: usize,
}

impl Block {
    fn new(size: usize) -> Option<Block> {
        let within_budget = ALLOCATED.fetch_add(size, Relaxed) + size <= host::memory_bytes();
        let block = within_budget.then(|| Self::from_system(size)).flatten();
        if block.is_none() {
            ALLOCATED.fetch_sub(size, Relaxed);
        }
        block
    }

    fn from_system(size: usize) -> Option<Block> {
        let layout = Self::padded(size);
        if size < HUGE_PAGE {
            // SAFETY: the padding makes the layout's size non-zero.
            let start = unsafe { alloc::alloc_zeroed(layout) };
            return (!start.is_null()).then(|| Block { start: start as usize, size });
        }
        let (protection, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: a new anonymous mapping touches no existing memory.
        let start = unsafe { libc::mmap(ptr::null_mut(), layout.size(), protection, flags, -1, 0) };
        (start != libc::MAP_FAILED).then(|| {
            let block = Block { start: start as usize, size };
            // SAFETY: the range lies in the mapping. This is only advice, so a refusal doesn't matter.
            unsafe { libc::madvise(block.aligned_start() as *mut _, size, libc::MADV_HUGEPAGE) };
            block
        })
    }

    fn aligned_start(&self) -> usize {
        self.start.next_multiple_of(Self::alignment(self.size))
    }

    fn alignment(size: usize) -> usize {
        if size < HUGE_PAGE { Storage::ALIGNMENT } else { HUGE_PAGE }
    }

    fn padded(size: usize) -> Layout {
        Layout::array::<u8>(size + Self::alignment(size)).expect("sizes are far below isize::MAX")
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        let layout = Self::padded(self.size);
        // SAFETY: `from_system` made the block in the matching way, and whatever uses it holds its storage alive.
        unsafe {
            if self.size < HUGE_PAGE {
                alloc::dealloc(self.start as *mut u8, layout);
            } else {
                libc::munmap(self.start as *mut _, layout.size());
            }
        }
        ALLOCATED.fetch_sub(self.size, Relaxed);
    }
}
