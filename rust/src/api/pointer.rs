//! The pointers that a C caller passes.
//!
//! Only `entry` makes these, from a call's arguments, so each is null or has what OpenCL's specification promises for
//! that argument. Their lifetime keeps an entry point from holding one past the call. Where the type can't know how
//! much lies behind the pointer, the entry point says so in an `unsafe` call, from the argument that gives the length.
//! Any alignment will do, since Java's buffers have none.

use super::error::{Result, ensure, error};
use super::from_c::FromC;
use super::handle::{ApiObject, Handle};
use crate::runtime::{BackingStore, Region, Span};
use opencl_sys::{CL_INVALID_VALUE, cl_uint};
use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;
use std::sync::Arc;
use std::{ptr, slice};

/// The running call.
type Call<'a> = PhantomData<&'a ()>;

/// One value to read.
#[derive(Clone, Copy)]
pub struct One<'a, T>(*const T, Call<'a>);

/// An origin or a region.
pub type Triple<'a> = One<'a, [usize; 3]>;

impl<T: Copy> One<'_, T> {
    pub fn get(self) -> Option<T> {
        // SAFETY: the caller of the entry point provides the value.
        (!self.0.is_null()).then(|| unsafe { self.0.read_unaligned() })
    }
}

impl Triple<'_> {
    pub fn triple(self) -> Result<[usize; 3]> {
        self.get().ok_or(error(CL_INVALID_VALUE, "an origin or region is null"))
    }
}

/// An array to read, whose length another argument or a terminator gives.
#[derive(Clone, Copy)]
pub struct In<'a, T>(*const T, Call<'a>);

impl<'a, T: Copy> In<'a, T> {
    /// # Safety
    /// The specification must promise this element.
    pub unsafe fn at(self, index: usize) -> Option<T> {
        // SAFETY: by the contract.
        (!self.0.is_null()).then(|| unsafe { self.0.add(index).read_unaligned() })
    }

    /// # Safety
    /// `count` must be the argument that gives this array's length.
    pub unsafe fn list(self, count: cl_uint) -> List<'a, T> {
        List { array: self, count: count as usize }
    }
}

/// An array to read, with its length.
#[derive(Clone, Copy)]
pub struct List<'a, T> {
    array: In<'a, T>,
    count: usize,
}

impl<T: Copy> List<'_, T> {
    pub const EMPTY: Self = List { array: In(ptr::null(), PhantomData), count: 0 };

    pub fn count(self) -> usize {
        self.count
    }

    pub fn is_null(self) -> bool {
        self.array.0.is_null()
    }

    /// Whether the pointer is null exactly when the length is 0.
    pub fn is_consistent(self) -> bool {
        self.is_null() == (self.count == 0)
    }

    /// `None` past the end, or if the pointer is null.
    pub fn get(self, index: usize) -> Option<T> {
        // SAFETY: the element is in the list.
        (index < self.count).then(|| unsafe { self.array.at(index) })?
    }

    pub fn items(self) -> impl Iterator<Item = T> {
        (0..).map_while(move |index| self.get(index))
    }
}

impl List<'_, *mut c_void> {
    pub fn objects<T: ApiObject>(self) -> Result<Vec<Arc<T>>> {
        ensure(self.is_consistent(), CL_INVALID_VALUE, "a list and its length disagree")?;
        self.items().map(|raw| Handle::new(raw).get()).collect()
    }
}

impl<'a, T> List<'a, *const T> {
    /// What element `index` points to.
    pub fn follow(self, index: usize) -> Bytes<'a> {
        Bytes(self.get(index).unwrap_or(ptr::null()).cast(), PhantomData)
    }
}

/// Untyped data to read.
#[derive(Clone, Copy)]
pub struct Bytes<'a>(*const u8, Call<'a>);

impl<'a> Bytes<'a> {
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// # Safety
    /// The specification must promise `size` bytes.
    pub unsafe fn get(self, size: usize) -> Option<&'a [u8]> {
        // SAFETY: by the contract.
        (!self.is_null() && size <= isize::MAX as usize).then(|| unsafe { slice::from_raw_parts(self.0, size) })
    }

    /// # Safety
    /// The specification must promise a `T`.
    pub unsafe fn read<T: Copy>(self) -> Option<T> {
        One(self.0.cast(), PhantomData).get()
    }

    /// # Safety
    /// The specification must promise a C string.
    pub unsafe fn text(self) -> Option<&'a [u8]> {
        Text(self.0.cast(), PhantomData).get()
    }
}

/// A C string.
pub struct Text<'a>(*const c_char, Call<'a>);

impl<'a> Text<'a> {
    pub fn get(self) -> Option<&'a [u8]> {
        // SAFETY: the caller of the entry point provides a C string.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_bytes())
    }
}

/// Room for one result, which the caller may leave null.
#[derive(Clone, Copy)]
pub struct Out<'a, T>(*mut T, Call<'a>);

impl<T: Copy> Out<'_, T> {
    pub const NULL: Self = Out(ptr::null_mut(), PhantomData);

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn set(self, value: T) {
        if !self.is_null() {
            // SAFETY: the caller of the entry point provides the room.
            unsafe { self.0.write_unaligned(value) }
        }
    }
}

/// An array for results, whose length another argument gives.
pub struct OutArray<'a, T>(*mut T, Call<'a>);

impl<'a, T> OutArray<'a, T> {
    /// # Safety
    /// `room` must be the argument that gives this array's length.
    pub unsafe fn with_room(self, room: usize) -> OutList<'a, T> {
        OutList { array: self, room }
    }
}

impl<'a> OutArray<'a, c_void> {
    pub fn of_bytes(self) -> OutArray<'a, u8> {
        OutArray(self.0.cast(), PhantomData)
    }
}

/// An array for results, with its length. The caller may leave it null.
pub struct OutList<'a, T> {
    array: OutArray<'a, T>,
    room: usize,
}

impl<T: Copy> OutList<'_, T> {
    pub fn is_null(&self) -> bool {
        self.array.0.is_null()
    }

    pub fn room(&self) -> usize {
        self.room
    }

    /// Panics unless they fit.
    #[inline]
    pub fn set_all(&self, values: &[T]) {
        if !self.is_null() {
            assert!(values.len() <= self.room, "room for the results");
            // SAFETY: the caller of the entry point provides the room.
            unsafe { ptr::copy_nonoverlapping(values.as_ptr().cast::<u8>(), self.array.0.cast(), size_of_val(values)) }
        }
    }
}

impl OutList<'_, u8> {
    /// Takes the bytes for an array of pointers, and writes each of `arrays` where its pointer says.
    ///
    /// # Safety
    /// The specification must promise such pointers, each null or with room for its array.
    pub unsafe fn scatter(&self, arrays: &[Vec<u8>]) {
        let pointers =
            List { array: In(self.array.0.cast::<*mut u8>(), PhantomData), count: self.room / size_of::<usize>() };
        for (pointer, bytes) in pointers.items().zip(arrays) {
            OutList { array: OutArray(pointer, PhantomData), room: bytes.len() }.set_all(bytes);
        }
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

    /// # Safety
    /// The specification must promise `region` for as long as the span is used.
    pub unsafe fn span(self, region: Region) -> Result<Span> {
        // SAFETY: by the contract.
        let span = (!self.is_null()).then(|| unsafe { Span::on_host(self.0, region) }).flatten();
        span.ok_or(error(CL_INVALID_VALUE, "the host pointer is null, or its region leaves the address space"))
    }

    /// # Safety
    /// The specification must promise `size` bytes for as long as the storage lives.
    pub unsafe fn storage(self, size: usize) -> BackingStore {
        // SAFETY: by the contract.
        unsafe { BackingStore::on_host(self.0, size) }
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
    ($([$($generic:ident)?] $raw:ty => $wrapper:ty, |$pointer:ident| $value:expr;)*) => {$(
        impl<$($generic)?> FromC<$raw> for $wrapper {
            unsafe fn from_c($pointer: $raw) -> Result<Self> {
                Ok($value)
            }
        }
    )*};
}

from_c! {
    [T] *const T => One<'_, T>, |raw| One(raw, PhantomData);
    [] *const usize => Triple<'_>, |raw| One(raw.cast(), PhantomData);
    [T] *const T => In<'_, T>, |raw| In(raw, PhantomData);
    [T] *mut T => In<'_, T>, |raw| In(raw, PhantomData);
    [] *const *mut c_void => In<'_, *const c_void>, |raw| In(raw.cast(), PhantomData);
    [] *mut *mut c_void => In<'_, *const c_void>, |raw| In(raw.cast(), PhantomData);
    [T] *mut T => Out<'_, T>, |raw| Out(raw, PhantomData);
    [T] *mut T => OutArray<'_, T>, |raw| OutArray(raw, PhantomData);
    [] *const c_char => Text<'_>, |raw| Text(raw, PhantomData);
    [] *const c_void => Bytes<'_>, |raw| Bytes(raw.cast(), PhantomData);
    [] *const c_void => HostMemory, |raw| HostMemory(raw as usize);
    [] *mut c_void => HostMemory, |raw| HostMemory(raw as usize);
    [] *mut c_void => UserData, |raw| UserData(raw as usize);
}
