//! Handles and their reference counts.
//!
//! The application's references together own one `Arc` of the object. When the last is released the handle turns
//! invalid at once, even if commands or other objects keep the object alive. A query or a callback that shows such
//! an object again lends its handle: it works, and can be retained, until the object dies.
//!
//! A count changes from or to 0 only under its slot's lock, and is above 0 exactly while the slot holds its object.
//! No object is dropped under a slot's lock, since that may call back and frees the slot.

use super::arena::Slab;
use super::error::{Error, Result, ensure, error};
use crate::runtime::{Context, Device, Event, Identity, Kernel, Memory, Platform, Program, Queue, Sampler};
use crate::sys::fork;
use crate::sys::sync::Mutex;
use opencl_sys::*;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::{Arc, Weak};

pub struct Slot<T> {
    references: AtomicU32,
    /// While there are any, the last release leaves the handle lent. Changed under the lock.
    pins: AtomicU32,
    content: Mutex<Content<T>>,
}

enum Content<T> {
    Vacant,
    Held(Arc<T>),
    Lent(Weak<T>),
}

impl<T> Default for Slot<T> {
    fn default() -> Slot<T> {
        Slot { references: AtomicU32::new(0), pins: AtomicU32::new(0), content: Mutex::new(Content::Vacant) }
    }
}

impl<T> Slot<T> {
    /// Adds `change` to a count that is above 0 before and after.
    #[inline]
    fn recount(&self, change: i32) -> bool {
        let changed = |count: u32| count.checked_add_signed(change).filter(|&new| count > 0 && new > 0);
        self.references.fetch_update(AcqRel, Acquire, changed).is_ok()
    }

    /// `content` is the locked content, and holds no object yet.
    fn hold(&self, content: &mut Content<T>, object: Arc<T>) {
        *content = Content::Held(object);
        self.references.store(1, Release);
    }
}

pub trait ApiObject: Send + Sync + Sized + 'static {
    const INVALID: Error;
    fn slab() -> &'static Slab<Slot<Self>>;
    fn identity(&self) -> &Identity;

    /// Comes before each lock of a slot. A forked child's new contexts use the parent's platform and devices.
    #[inline]
    fn hold_off_forks() -> Option<fork::Hold> {
        matches!(Self::INVALID.code, CL_INVALID_PLATFORM | CL_INVALID_DEVICE).then(fork::hold_off)
    }
}

macro_rules! objects {
    ($($slab:literal $kind:ident $code:ident,)*) => {$(
        impl ApiObject for $kind {
            const INVALID: Error = Error { code: $code, cause: concat!("not a live ", stringify!($kind), " handle") };

            fn slab() -> &'static Slab<Slot<Self>> {
                // SAFETY: the list below gives each index once.
                static SLAB: Slab<Slot<$kind>> = unsafe { Slab::new($slab) };
                &SLAB
            }

            fn identity(&self) -> &Identity {
                &self.identity
            }
        }
    )*};
}

objects! {
    0 Event CL_INVALID_EVENT,
    1 Memory CL_INVALID_MEM_OBJECT,
    2 Kernel CL_INVALID_KERNEL,
    3 Sampler CL_INVALID_SAMPLER,
    4 Program CL_INVALID_PROGRAM,
    5 Queue CL_INVALID_COMMAND_QUEUE,
    6 Context CL_INVALID_CONTEXT,
    7 Device CL_INVALID_DEVICE,
    8 Platform CL_INVALID_PLATFORM,
}

/// An address that claims to name a `T`.
pub struct Handle<T>(usize, PhantomData<T>);

impl<T: ApiObject> Handle<T> {
    pub fn new(raw: *mut c_void) -> Handle<T> {
        Handle(raw as usize, PhantomData)
    }

    /// The handle of a new object, with the reference that its creator gets.
    pub fn create(object: Arc<T>) -> Result<Handle<T>> {
        let _hold = T::hold_off_forks();
        let handle = Self::reserve(&object)?;
        let slot = handle.slot()?;
        let mut content = slot.content.lock();
        // A link's callback may have retained its program already.
        if !slot.recount(1) {
            slot.hold(&mut content, object);
        }
        drop(content);
        Ok(handle)
    }

    /// The handle of an existing object, with no new reference.
    pub fn lend(object: &Arc<T>) -> Result<Handle<T>> {
        let _hold = T::hold_off_forks();
        let handle = Self::reserve(object)?;
        let mut content = handle.slot()?.content.lock();
        if let Content::Vacant = *content {
            *content = Content::Lent(Arc::downgrade(object));
        }
        drop(content);
        Ok(handle)
    }

    /// Gives the object a slot, so that [`Handle::create`] can't fail later.
    pub fn reserve(object: &T) -> Result<Handle<T>> {
        let assign = || Some(object.identity().assign(T::slab().claim()?, Self::retire));
        let address = object.identity().address().or_else(assign);
        Ok(Handle(address.ok_or(error(CL_OUT_OF_HOST_MEMORY, "no room for another handle"))?, PhantomData))
    }

    /// Keeps the handle valid beyond its last release, until [`Handle::unpin`].
    pub fn pin(object: &Arc<T>) -> Result<Handle<T>> {
        let handle = Self::reserve(object)?;
        let slot = handle.slot()?;
        let mut content = slot.content.lock();
        slot.pins.fetch_add(1, AcqRel);
        if let Content::Vacant = *content {
            *content = Content::Lent(Arc::downgrade(object));
        }
        drop(content);
        Ok(handle)
    }

    /// The caller keeps the object alive.
    pub fn unpin(self) {
        let slot = self.slot().expect("the handle was pinned");
        let mut content = slot.content.lock();
        if slot.pins.fetch_sub(1, AcqRel) == 1 && matches!(*content, Content::Lent(_)) {
            *content = Content::Vacant;
        }
    }

    fn retire(address: usize) {
        let _hold = T::hold_off_forks();
        let slot = T::slab().get(address).expect("the slot was claimed");
        *slot.content.lock() = Content::Vacant;
        slot.pins.store(0, Release);
        T::slab().free(address);
    }

    fn slot(&self) -> Result<&'static Slot<T>> {
        T::slab().get(self.0).ok_or(T::INVALID)
    }

    pub fn raw(&self) -> *mut c_void {
        self.0 as *mut c_void
    }

    pub fn is_null(&self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn get(&self) -> Result<Arc<T>> {
        self.inspect(|object, _| Ok(object.clone()))
    }

    /// Shows `look` the object and its reference count, which saves cloning it. `look` must be brief, and may lend
    /// only objects that this one holds.
    #[inline]
    pub fn inspect<R>(&self, look: impl FnOnce(&Arc<T>, u32) -> Result<R>) -> Result<R> {
        // Declared first, so that it is dropped after the lock.
        let lent;
        let _hold = T::hold_off_forks();
        let slot = self.slot()?;
        let content = slot.content.lock();
        let (object, references) = match &*content {
            Content::Held(object) => (object, slot.references.load(Acquire)),
            Content::Lent(object) => {
                lent = object.upgrade().ok_or(T::INVALID)?;
                // The one reference is whatever keeps the object alive.
                (&lent, 1)
            }
            Content::Vacant => return Err(T::INVALID),
        };
        look(object, references)
    }

    #[inline]
    pub fn retain(self) -> Result {
        let slot = self.slot()?;
        if slot.recount(1) { Ok(()) } else { Self::retain_first(slot) }
    }

    #[cold]
    fn retain_first(slot: &Slot<T>) -> Result {
        let _hold = T::hold_off_forks();
        let mut content = slot.content.lock();
        match &*content {
            Content::Held(_) => ensure(slot.recount(1), CL_OUT_OF_RESOURCES, "too many references"),
            Content::Lent(object) => {
                let object = object.upgrade().ok_or(T::INVALID)?;
                slot.hold(&mut content, object);
                Ok(())
            }
            Content::Vacant => Err(T::INVALID),
        }
    }

    #[inline]
    pub fn release(self) -> Result {
        self.release_last().map(drop)
    }

    /// Releases a reference, and returns the object if that was the application's last.
    #[inline]
    pub fn release_last(self) -> Result<Option<Arc<T>>> {
        let slot = self.slot()?;
        if slot.recount(-1) { Ok(None) } else { Self::release_under_lock(slot) }
    }

    fn release_under_lock(slot: &Slot<T>) -> Result<Option<Arc<T>>> {
        let _hold = T::hold_off_forks();
        let mut content = slot.content.lock();
        // A retain may have come between.
        let before = slot.references.fetch_update(AcqRel, Acquire, |count| count.checked_sub(1)).or(Err(T::INVALID))?;
        Ok(match (before == 1).then(|| mem::replace(&mut *content, Content::Vacant)) {
            Some(Content::Held(object)) => {
                if slot.pins.load(Acquire) > 0 {
                    *content = Content::Lent(Arc::downgrade(&object));
                }
                Some(object)
            }
            _ => None,
        })
    }
}
