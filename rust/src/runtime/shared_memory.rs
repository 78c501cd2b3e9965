//! A context's allocations of shared virtual memory.
//!
//! Freeing one only takes it off the list. Its bytes stay until no command or memory object uses them.

#![forbid(unsafe_code)]

use super::BackingStore;
use crate::abi::MemoryView;
use crate::sys::sync::Mutex;
use opencl_sys::{CL_MEM_READ_ONLY, cl_svm_mem_flags};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone)]
pub struct SharedAllocation {
    pub storage: Arc<BackingStore>,
    pub flags: cl_svm_mem_flags,
    pub address: usize,
    pub size: usize,
}

/// The allocations of one moment, kept alive.
pub(super) struct Snapshot {
    /// By address.
    pub views: Arc<[MemoryView]>,
    _storage: Vec<Arc<BackingStore>>,
}

#[derive(Default)]
pub struct SharedMemory(Mutex<State>);

#[derive(Default)]
struct State {
    allocations: BTreeMap<usize, SharedAllocation>,
    /// Launches share it until the allocations change.
    snapshot: Option<Arc<Snapshot>>,
}

impl SharedMemory {
    /// Returns the address of zeroed bytes, or `None` if the device's memory is used up. `alignment` is not 0.
    pub fn allocate(&self, flags: cl_svm_mem_flags, size: usize, alignment: usize) -> Option<usize> {
        // At least one byte is left over, so that the end of an allocation is never the start of another.
        let storage = Arc::new(BackingStore::allocate(size.checked_add(alignment)?)?);
        // The host writes to it unseen.
        storage.contents.set_all();
        let (address, mut state) = (storage.address().next_multiple_of(alignment), self.0.lock());
        state.allocations.insert(address, SharedAllocation { storage, flags, address, size });
        state.snapshot = None;
        Some(address)
    }

    /// Says whether an allocation started at `address`.
    pub fn free(&self, address: usize) -> bool {
        let mut state = self.0.lock();
        let freed = (state.allocations.remove(&address), state.snapshot.take());
        drop(state);
        freed.0.is_some()
    }

    /// The allocation that holds `address`, or ends there.
    pub fn find(&self, address: usize) -> Option<SharedAllocation> {
        let state = self.0.lock();
        let (_, below) = state.allocations.range(..=address).next_back()?;
        (address - below.address <= below.size).then(|| below.clone())
    }

    /// `None` if there is no allocation.
    pub(super) fn snapshot(&self) -> Option<Arc<Snapshot>> {
        let State { allocations, snapshot } = &mut *self.0.lock();
        let view = |&SharedAllocation { address, size, flags, .. }: &SharedAllocation| MemoryView {
            address,
            size,
            read_only: flags & CL_MEM_READ_ONLY != 0,
        };
        let take = || {
            let storage = allocations.values().map(|it| it.storage.clone()).collect();
            Arc::new(Snapshot { views: allocations.values().map(view).collect(), _storage: storage })
        };
        (!allocations.is_empty()).then(|| snapshot.get_or_insert_with(take).clone())
    }
}
