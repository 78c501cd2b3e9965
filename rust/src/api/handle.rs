//! Handles and their reference counts.
//!
//! The application's references together own one `Arc` of the object. When the last is released the handle turns
//! invalid at once, even if commands or other objects keep the object alive. A query or a callback that shows such
//! an object again lends its handle: it works, and can be retained, until the object dies.
//!
//! No object is dropped under a slot's lock, since that may call back and frees the slot.

use super::arena::Lane;
use super::error::{Error, Result, error};
use super::platform::Platform;
use crate::runtime::{Context, Device, Event, Identity, Kernel, Memory, Program, Queue, Sampler};
use opencl_sys::*;
use parking_lot::Mutex;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem;
use std::sync::{Arc, Weak};

#[derive(Default)]
pub enum Slot<T> {
    #[default]
    Vacant,
    Held {
        object: Arc<T>,
        references: u32,
    },
    Lent(Weak<T>),
}

pub trait Object: Send + Sync + Sized + 'static {
    const INVALID: Error;
    fn lane() -> &'static Lane<Mutex<Slot<Self>>>;
    fn identity(&self) -> &Identity;
}

macro_rules! objects {
    ($($lane:literal $kind:ident $code:ident,)*) => {$(
        impl Object for $kind {
            const INVALID: Error = Error { code: $code, cause: concat!("not a live ", stringify!($kind), " handle") };

            fn lane() -> &'static Lane<Mutex<Slot<Self>>> {
                // SAFETY: the list below gives each index once.
                static LANE: Lane<Mutex<Slot<$kind>>> = unsafe { Lane::new($lane) };
                &LANE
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

impl<T: Object> Handle<T> {
    pub fn new(raw: *mut c_void) -> Handle<T> {
        Handle(raw as usize, PhantomData)
    }

    /// The handle of a new object, with the reference that its creator gets.
    pub fn create(object: Arc<T>) -> Result<Handle<T>> {
        let handle = Self::reserve(&object)?;
        match &mut *handle.slot()?.lock() {
            // A link's callback has retained its program already.
            Slot::Held { references, .. } => *references += 1,
            slot => *slot = Slot::Held { object, references: 1 },
        }
        Ok(handle)
    }

    /// The handle of an existing object, with no new reference.
    pub fn lend(object: &Arc<T>) -> Result<Handle<T>> {
        let handle = Self::reserve(object)?;
        let mut slot = handle.slot()?.lock();
        if let Slot::Vacant = *slot {
            *slot = Slot::Lent(Arc::downgrade(object));
        }
        drop(slot);
        Ok(handle)
    }

    /// Gives the object a slot, so that [`Handle::create`] can't fail later.
    pub fn reserve(object: &T) -> Result<Handle<T>> {
        let assign = || Some(object.identity().assign(T::lane().claim()?, Self::retire));
        let address = object.identity().address().or_else(assign);
        Ok(Handle(address.ok_or(error(CL_OUT_OF_HOST_MEMORY, "no room for another handle"))?, PhantomData))
    }

    fn retire(address: usize) {
        *T::lane().get(address).expect("the slot was claimed").lock() = Slot::Vacant;
        T::lane().free(address);
    }

    fn slot(&self) -> Result<&'static Mutex<Slot<T>>> {
        T::lane().get(self.0).ok_or(T::INVALID)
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
        let slot = self.slot()?.lock();
        let (object, references) = match &*slot {
            Slot::Held { object, references } => (object, *references),
            Slot::Lent(object) => {
                lent = object.upgrade().ok_or(T::INVALID)?;
                // The one reference is whatever keeps the object alive.
                (&lent, 1)
            }
            Slot::Vacant => return Err(T::INVALID),
        };
        look(object, references)
    }

    pub fn retain(self) -> Result {
        let mut slot = self.slot()?.lock();
        match &mut *slot {
            Slot::Held { references, .. } => {
                *references = references.checked_add(1).ok_or(error(CL_OUT_OF_RESOURCES, "too many references"))?;
            }
            Slot::Lent(object) => *slot = Slot::Held { object: object.upgrade().ok_or(T::INVALID)?, references: 1 },
            Slot::Vacant => return Err(T::INVALID),
        }
        Ok(())
    }

    pub fn release(self) -> Result {
        self.release_last().map(drop)
    }

    /// Releases a reference, and returns the object if that was the application's last.
    #[inline]
    pub fn release_last(self) -> Result<Option<Arc<T>>> {
        let mut slot = self.slot()?.lock();
        let Slot::Held { references, .. } = &mut *slot else { return Err(T::INVALID) };
        *references -= 1;
        Ok(match (*references == 0).then(|| mem::take(&mut *slot)) {
            Some(Slot::Held { object, .. }) => Some(object),
            _ => None,
        })
    }
}
