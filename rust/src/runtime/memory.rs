//! Buffers, sub-buffers and images.
//!
//! A memory object's `size` bytes stay readable and writable while it lives. The device shares them with the host,
//! so mapping only keeps count.

#![forbid(unsafe_code)]

use super::callbacks::Destructors;
use super::{BackingStore, Context, Identity, Image};
use crate::abi::MemoryView;
use crate::sys::sync::Mutex;
use opencl_sys::{CL_MEM_READ_ONLY, cl_mem_flags};
use std::ops::Range;
use std::sync::Arc;

pub struct Memory {
    // Dropped first, so that these run before a parent's and the context's.
    pub destructors: Destructors,
    pub identity: Identity,
    pub storage: Arc<BackingStore>,
    /// The buffer under a sub-buffer or an image, and the offset in it.
    pub parent: Option<(Arc<Memory>, usize)>,
    pub context: Arc<Context>,
    pub flags: cl_mem_flags,
    pub address: usize,
    pub size: usize,
    pub image: Option<Image>,
    mapped: Mutex<Vec<usize>>,
}

impl Memory {
    pub fn new(context: Arc<Context>, flags: cl_mem_flags, storage: BackingStore, image: Option<Image>) -> Arc<Memory> {
        let (address, size, storage) = (storage.address(), storage.size(), Arc::new(storage));
        let (destructors, identity, mapped) = Default::default();
        Arc::new(Memory { destructors, identity, storage, parent: None, context, flags, address, size, image, mapped })
    }

    /// A sub-buffer or an image over `size` bytes at `offset`, or `None` if they leave this buffer.
    pub fn part(
        self: &Arc<Self>,
        flags: cl_mem_flags,
        offset: usize,
        size: usize,
        image: Option<Image>,
    ) -> Option<Arc<Memory>> {
        offset.checked_add(size).filter(|&end| end <= self.size)?;
        let (storage, context, address) = (self.storage.clone(), self.context.clone(), self.address + offset);
        let (parent, (destructors, identity, mapped)) = (Some((self.clone(), offset)), Default::default());
        Some(Arc::new(Memory { destructors, identity, storage, parent, context, flags, address, size, image, mapped }))
    }

    pub fn view(&self) -> MemoryView {
        MemoryView { address: self.address, size: self.size, read_only: self.flags & CL_MEM_READ_ONLY != 0 }
    }

    /// Its bytes, counted from the start of its storage.
    pub(super) fn bytes_in_storage(&self) -> Range<usize> {
        let first = self.address - self.storage.address();
        first..first + self.size
    }

    pub fn map(&self, address: usize) {
        self.mapped.lock().push(address);
    }

    /// Says whether `address` was mapped.
    pub fn unmap(&self, address: usize) -> bool {
        let mut mapped = self.mapped.lock();
        mapped.iter().rposition(|&other| other == address).map(|index| mapped.swap_remove(index)).is_some()
    }

    pub fn map_count(&self) -> usize {
        self.mapped.lock().len()
    }
}
