//! Buffers, sub-buffers and images.
//!
//! A memory object's `size` bytes stay readable and writable while it lives. The device shares them with the host,
//! so mapping only keeps count.

#![forbid(unsafe_code)]

use super::callbacks::Destructors;
use super::{BackingStore, Context, Identity, Image, SharedAllocation};
use crate::abi::MemoryView;
use crate::sys::sync::Mutex;
use opencl_sys::{CL_MEM_READ_ONLY, CL_MEM_USE_HOST_PTR, cl_mem_flags};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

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
    /// As the application gave it, if it did.
    pub property_list: OnceLock<Vec<u64>>,
    mapped: Mutex<Vec<usize>>,
}

impl Memory {
    pub fn new(context: Arc<Context>, flags: cl_mem_flags, storage: BackingStore, image: Option<Image>) -> Arc<Memory> {
        let bytes = storage.address()..storage.address() + storage.size();
        Arc::new(Memory { image, ..Memory::over(context, flags, Arc::new(storage), bytes) })
    }

    /// A sub-buffer or an image over `size` bytes at `offset`, or `None` if they leave this buffer.
    pub fn part(
        self: &Arc<Self>,
        flags: cl_mem_flags,
        offset: usize,
        size: usize,
        image: Option<Image>,
    ) -> Option<Arc<Memory>> {
        let end = offset.checked_add(size).filter(|&end| end <= self.size)?;
        let part =
            Memory::over(self.context.clone(), flags, self.storage.clone(), self.address + offset..self.address + end);
        Some(Arc::new(Memory { parent: Some((self.clone(), offset)), image, ..part }))
    }

    /// A buffer for a command, from `address` to the end of its allocation of shared virtual memory.
    pub fn shared(context: &Arc<Context>, address: usize) -> Option<Arc<Memory>> {
        Some(Memory::rest_of(context, &context.shared_memory.find(address)?, address))
    }

    /// The same for an `allocation` that is known to hold `address`.
    pub(super) fn rest_of(context: &Arc<Context>, allocation: &SharedAllocation, address: usize) -> Arc<Memory> {
        let bytes = address..allocation.address + allocation.size;
        Arc::new(Memory::over(context.clone(), allocation.flags, allocation.storage.clone(), bytes))
    }

    /// The allocation of shared virtual memory that the application made this object over.
    pub fn shared_allocation(&self) -> Option<SharedAllocation> {
        (self.flags & CL_MEM_USE_HOST_PTR != 0).then(|| self.context.shared_memory.find(self.address)).flatten()
    }

    fn over(context: Arc<Context>, flags: cl_mem_flags, storage: Arc<BackingStore>, bytes: Range<usize>) -> Memory {
        let (destructors, identity, parent, image, property_list, mapped) = Default::default();
        let (address, size) = (bytes.start, bytes.len());
        Memory { destructors, identity, storage, parent, context, flags, address, size, image, property_list, mapped }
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
