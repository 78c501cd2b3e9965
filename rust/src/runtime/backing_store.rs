//! The bytes of memory objects.

use super::callbacks::Destructors;
use super::contents::Contents;
use crate::jit::free_spare_scratch;
use crate::sys::memory::{self, Block, Purpose};

pub struct BackingStore {
    address: usize,
    size: usize,
    /// `None` for the application's memory.
    _block: Option<Block>,
    kept: Destructors,
    pub(super) contents: Contents,
}

impl BackingStore {
    pub const ALIGNMENT: usize = memory::ALIGNMENT;

    /// Zeroed bytes, or `None` if the device's memory is used up.
    pub fn allocate(size: usize) -> Option<BackingStore> {
        let block = Block::new(size, Purpose::MemoryObject).or_else(|| {
            free_spare_scratch();
            Block::new(size, Purpose::MemoryObject)
        })?;
        let (kept, contents) = (Destructors::default(), Contents::new(size, false));
        Some(BackingStore { address: block.address(), size, _block: Some(block), kept, contents })
    }

    /// # Safety
    /// The bytes must stay readable and writable while the storage lives.
    pub unsafe fn on_host(address: usize, size: usize) -> BackingStore {
        BackingStore { address, size, _block: None, kept: Destructors::default(), contents: Contents::new(size, true) }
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
