//! The memory that handles point to.
//!
//! One reservation, never unmapped, has a slab of slots for each kind of object. A slot starts with the dispatch
//! pointer that the ICD loader follows, and keeps it for ever. A handle is checked by its address alone: its slab
//! gives its kind. A freed slot is reused first-in-first-out, and only after [`QUARANTINE`] more of its kind were
//! freed, so a stale handle names nothing for a long time.

use crate::sys::fork::PerProcess;
use crate::sys::reservation::Reservation;
use crate::sys::sync::Mutex;
use opencl_sys::cl_icd::cl_icd_dispatch;
use std::collections::VecDeque;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

const QUARANTINE: usize = 1 << 18;
const SLOT_BYTES: usize = 40;
/// The reservation is made usable in steps of this size.
const COMMIT_BYTES: usize = 2048 * SLOT_BYTES;
/// The slots of each slab. Applications that never release their events or buffers need the most.
const CAPACITIES: [usize; 9] = [1 << 24, 1 << 22, 1 << 20, 1 << 20, 1 << 19, 1 << 19, 1 << 19, 1 << 19, 1 << 11];
const RESERVED_BYTES: usize = slab_offset(CAPACITIES.len());

/// `None` if the system refused it. The platform's handle is the first, and holds off forks.
static RESERVATION: OnceLock<Option<Reservation>> = OnceLock::new();
static DISPATCH_TABLE: OnceLock<&cl_icd_dispatch> = OnceLock::new();

/// Comes before the first slot is claimed, since only the table's entry points make handles.
pub fn set_dispatch_table(table: &'static cl_icd_dispatch) {
    DISPATCH_TABLE.get_or_init(|| table);
}

const fn slab_offset(slab: usize) -> usize {
    if slab == 0 { 0 } else { slab_offset(slab - 1) + CAPACITIES[slab - 1] * SLOT_BYTES }
}

fn base() -> Option<usize> {
    RESERVATION.get()?.as_ref().map(Reservation::start)
}

/// Whether `handle` points into the built-in driver's arena. It may still be stale, which each entry point checks.
#[inline]
pub fn owns(handle: *const c_void) -> bool {
    base().is_some_and(|base| (handle as usize).wrapping_sub(base) < RESERVED_BYTES)
}

/// What a slot holds.
#[repr(C)]
struct IcdObject<T> {
    dispatch: &'static cl_icd_dispatch,
    value: T,
}

/// The slots for one kind of object, each holding a `T`.
pub struct Slab<T> {
    offset: usize,
    capacity: usize,
    /// The slots below this are initialised. Written only under the lock of `freed`.
    used: AtomicUsize,
    freed: PerProcess<Mutex<VecDeque<u32>>>,
    values: PhantomData<T>,
}

impl<T: Default + Sync> Slab<T> {
    /// # Safety
    /// No other slab may have this `index`.
    pub const unsafe fn new(index: usize) -> Slab<T> {
        assert!(size_of::<IcdObject<T>>() == SLOT_BYTES);
        let used = AtomicUsize::new(0);
        let freed = PerProcess::new(Mutex::default);
        Slab { offset: slab_offset(index), capacity: CAPACITIES[index], used, freed, values: PhantomData }
    }

    /// The value in the slot at `address`, if that is one of this slab's.
    #[inline]
    pub fn get(&self, address: usize) -> Option<&T> {
        let offset = address.wrapping_sub(base()? + self.offset);
        let is_slot = offset.is_multiple_of(SLOT_BYTES) && offset / SLOT_BYTES < self.used.load(Acquire);
        // SAFETY: the slot was initialised before `used` passed it, and is never moved, rewritten or unmapped.
        is_slot.then(|| unsafe { &(*(address as *const IcdObject<T>)).value })
    }

    /// The address of a slot that nobody has. It holds the default value, or what its last owner left.
    pub fn claim(&self) -> Option<usize> {
        let reservation = RESERVATION.get_or_init(|| Reservation::new(RESERVED_BYTES)).as_ref()?;
        let start = reservation.start() + self.offset;
        let mut freed = self.freed.lock();
        let used = self.used.load(Relaxed);
        if freed.len() > QUARANTINE || used == self.capacity {
            return freed.pop_front().map(|index| start + index as usize * SLOT_BYTES);
        }
        let (offset, address) = (self.offset + used * SLOT_BYTES, start + used * SLOT_BYTES);
        if (used * SLOT_BYTES).is_multiple_of(COMMIT_BYTES) && !reservation.commit(offset..offset + COMMIT_BYTES) {
            return None;
        }
        let dispatch = DISPATCH_TABLE.get().expect("an entry point is running");
        // SAFETY: the slot lies in this slab, is committed, and nothing refers to it yet.
        unsafe { ptr::write(address as *mut IcdObject<T>, IcdObject { dispatch, value: T::default() }) };
        self.used.store(used + 1, Release);
        Some(address)
    }

    /// Gives back a slot from [`Slab::claim`].
    pub fn free(&self, address: usize) {
        let start = base().expect("a slot was claimed") + self.offset;
        self.freed.lock().push_back(((address - start) / SLOT_BYTES) as u32);
    }
}
