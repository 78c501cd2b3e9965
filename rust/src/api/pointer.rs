//! The pointers that a C caller passes.
//!
//! Only `entry` makes these, from a call's arguments, so each is null or has what OpenCL's specification promises
//! for that argument. Their methods rely on that: an entry point must ask for no more elements than the
//! specification lets it. Any alignment will do, since Java's buffers have none.

use super::entry::FromC;
use super::error::{Result, ensure, error};
use super::handle::{Handle, Object};
use crate::runtime::{Place, Region, Storage};
use opencl_sys::{CL_INVALID_VALUE, cl_uint};
use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;
use std::{ptr, slice};

/// Values to read during the call.
#[derive(Clone, Copy)]
pub struct In<T>(*const T);

impl<T: Copy> In<T> {
    pub const NULL: Self = In(ptr::null());

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn get(self) -> Option<T> {
        self.at(0)
    }

    pub fn at(self, index: usize) -> Option<T> {
        // SAFETY: the caller of the entry point provides the element.
        (!self.is_null()).then(|| unsafe { self.0.add(index).read_unaligned() })
    }

    /// Nothing if the pointer is null.
    pub fn items(self, count: cl_uint) -> impl Iterator<Item = T> {
        (0..count as usize).map_while(move |index| self.at(index))
    }

    /// Whether the pointer is null exactly when `count` is 0.
    pub fn agrees_with(self, count: cl_uint) -> bool {
        self.is_null() == (count == 0)
    }
}

impl In<usize> {
    /// An origin or a region.
    pub fn triple(self) -> Result<[usize; 3]> {
        In(self.0.cast()).get().ok_or(error(CL_INVALID_VALUE, "an origin or region is null"))
    }
}

impl In<*mut c_void> {
    pub fn objects<T: Object>(self, count: cl_uint) -> Result<Vec<Arc<T>>> {
        ensure(self.agrees_with(count), CL_INVALID_VALUE, "a list and its length disagree")?;
        self.items(count).map(|raw| Handle::new(raw).get()).collect()
    }
}

impl<T> In<*const T> {
    /// The array that element `index` points to.
    pub fn follow(self, index: usize) -> Bytes {
        Bytes(self.at(index).unwrap_or(ptr::null()).cast())
    }
}

/// Untyped data or text to read during the call.
pub struct Bytes(*const u8);

impl Bytes {
    pub fn get(&self, size: usize) -> Option<&[u8]> {
        // SAFETY: the caller of the entry point provides `size` bytes.
        (!self.0.is_null() && size <= isize::MAX as usize).then(|| unsafe { slice::from_raw_parts(self.0, size) })
    }

    /// Up to the first NUL.
    pub fn text(&self) -> Option<&[u8]> {
        // SAFETY: the caller of the entry point provides a C string.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0.cast()) }.to_bytes())
    }

    pub fn typed<T>(&self) -> In<T> {
        In(self.0.cast())
    }
}

/// Room for results, which the caller may leave null.
#[derive(Clone, Copy)]
pub struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    pub const NULL: Self = Out(ptr::null_mut());

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn set(self, value: T) {
        self.set_all(&[value]);
    }

    pub fn set_all(self, values: &[T]) {
        if !self.is_null() {
            // SAFETY: the caller of the entry point provides the room.
            unsafe { ptr::copy_nonoverlapping(values.as_ptr().cast::<u8>(), self.0.cast(), size_of_val(values)) }
        }
    }
}

impl Out<u8> {
    /// The room that element `index` points to, if this is an array of pointers.
    pub fn follow(self, index: usize) -> Out<u8> {
        Out(In(self.0.cast_const().cast::<*mut u8>()).at(index).unwrap_or(ptr::null_mut()))
    }
}

/// The application's memory, which must outlive the command or the memory object that the call makes.
#[derive(Clone, Copy)]
pub struct HostMemory(usize);

impl HostMemory {
    pub fn address(self) -> usize {
        self.0
    }

    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    pub fn place(self, region: Region) -> Result<Place> {
        // SAFETY: the caller of the entry point provides the region until the command is finished.
        let place = (!self.is_null()).then(|| unsafe { Place::on_host(self.0, region) }).flatten();
        place.ok_or(error(CL_INVALID_VALUE, "the host pointer is null, or its region leaves the address space"))
    }

    pub fn storage(self, size: usize) -> Storage {
        // SAFETY: under CL_MEM_USE_HOST_PTR the caller provides the bytes until the memory object is destroyed.
        unsafe { Storage::on_host(self.0, size) }
    }
}

/// The argument for a callback, which OpenCL may pass on any thread.
#[derive(Clone, Copy)]
pub struct UserData(usize);

impl UserData {
    pub fn get(self) -> *mut c_void {
        self.0 as *mut c_void
    }

    pub fn is_null(self) -> bool {
        self.0 == 0
    }
}

macro_rules! from_c {
    ($([$($generic:ident)?] $raw:ty => $wrapper:ident;)*) => {$(
        impl<$($generic)?> FromC<$raw> for $wrapper<$($generic)?> {
            unsafe fn from_c(raw: $raw) -> Result<Self> {
                Ok($wrapper(raw as _))
            }
        }
    )*};
}

from_c! {
    [T] *const T => In;
    [T] *mut T => In;
    [T] *mut T => Out;
    [] *const c_char => Bytes;
    [] *const c_void => Bytes;
    [] *const c_void => HostMemory;
    [] *mut c_void => HostMemory;
    [] *mut c_void => UserData;
}
