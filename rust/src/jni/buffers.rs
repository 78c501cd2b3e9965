//! Java's buffers and arrays as checked pointers.
//!
//! A buffer reaches from its position to its capacity, and may have any alignment. One that is too short for the
//! call is `CL_INVALID_VALUE`. Whatever decides how many bytes a driver touches is copied before it is checked, so
//! another Java thread can't change it afterwards.

use super::jvm::{Env, Global, Local};
use super::native::{Argument, Error, Result, object, require};
use jni_sys::{jint, jlong, jobject};
use opencl_sys::CL_INVALID_VALUE;
use smallvec::SmallVec;
use std::ffi::{CString, c_char, c_void};
use std::ptr::{null, null_mut};

object! {
    /// A direct `Buffer` or null. The next parameter is its [`Extent`].
    Buffer: "Ljava/nio/Buffer;"
}

/// From `Extents`: the position in bytes in the high half, and the bytes that follow it in the low half.
pub type Extent = u64;

impl Buffer {
    /// The address of element 0.
    pub fn base(self) -> *mut c_void {
        // SAFETY: `Extents` refuses a buffer that is not direct.
        if self.0.is_null() { null_mut() } else { unsafe { self.0.buffer_address() }.cast() }
    }

    /// The address of `length` bytes at the position, or null for a null buffer.
    pub fn bytes(self, extent: Extent, length: usize) -> Result<*mut c_void> {
        require(self.0.is_null() || length <= extent as u32 as usize, CL_INVALID_VALUE)?;
        Ok(self.base().wrapping_byte_add((extent >> 32) as usize))
    }

    /// A copy of the C struct at the position.
    ///
    /// # Safety
    /// Any bytes are a valid `T`.
    pub unsafe fn read<T>(self, extent: Extent) -> Result<Option<T>> {
        let address = self.bytes(extent, size_of::<T>())?.cast::<T>();
        // SAFETY: the bytes are in the buffer.
        Ok((!address.is_null()).then(|| unsafe { address.read_unaligned() }))
    }

    /// Keeps the memory beyond this call.
    pub fn keep(self) -> Result<Option<Global>> {
        (!self.0.is_null()).then(|| self.0.keep()).transpose()
    }
}

/// A `PointerBuffer` or null: handles, addresses or sizes.
#[derive(Clone, Copy)]
pub struct Pointers {
    start: *mut usize,
    available: usize,
}

impl Argument for Pointers {
    type Raw = jobject;
    const SIGNATURE: &str = "Lcom/jogamp/common/nio/PointerBuffer;";

    unsafe fn decode(env: Env, raw: jobject) -> Result<Self> {
        if raw.is_null() {
            return Ok(Pointers { start: null_mut(), available: 0 });
        }
        // SAFETY: the signature says so.
        let (base, position, capacity) = unsafe { Local { env, raw }.pointer_buffer() };
        if base.is_null() {
            return Err(Error::NotDirect);
        }
        Ok(Pointers { start: base.wrapping_add(position), available: capacity.saturating_sub(position) })
    }
}

impl Pointers {
    pub fn is_null(self) -> bool {
        self.start.is_null()
    }

    /// Fails if the buffer is not null and has no room for `count` elements.
    pub fn reserve(self, count: usize) -> Result<()> {
        require(self.is_null() || count <= self.available, CL_INVALID_VALUE)
    }

    pub fn read(self, count: u32) -> Result<List> {
        self.reserve(count as usize)?;
        Ok(List((!self.is_null()).then(|| self.elements().take(count as usize).collect())))
    }

    /// An origin or a region.
    pub fn triple(self) -> Result<[usize; 3]> {
        self.read(3)?.words().try_into().map_err(|_| CL_INVALID_VALUE.into())
    }

    /// Pairs of a name and a value, up to a name of 0.
    pub fn properties(self) -> Result<List> {
        let pairs = self.elements().step_by(2).position(|name| name == 0);
        require(self.is_null() || pairs.is_some(), CL_INVALID_VALUE)?;
        Ok(List(pairs.map(|pairs| self.elements().take(2 * pairs).chain([0]).collect())))
    }

    /// How to partition a device. Each scheme has its own syntax, so the copy is followed by the ends of them all:
    /// 0 for counts, all ones for names.
    pub fn partition(self) -> Result<List> {
        require(self.elements().any(|word| word == 0), CL_INVALID_VALUE)?;
        Ok(List(Some(self.elements().chain([0, 0, usize::MAX, 0]).collect())))
    }

    /// Stores as many of the values as fit, which is none in a null buffer.
    pub fn write(self, values: &[usize]) {
        for (index, &value) in values.iter().take(self.available).enumerate() {
            // SAFETY: the index is below the capacity, and the argument keeps the memory alive.
            unsafe { self.start.add(index).write_unaligned(value) };
        }
    }

    fn elements(self) -> impl Iterator<Item = usize> {
        // SAFETY: as in `write`.
        (0..self.available).map(move |index| unsafe { self.start.add(index).read_unaligned() })
    }
}

/// An aligned copy of a `PointerBuffer`'s elements, or null.
pub struct List(Option<SmallVec<[usize; 8]>>);

impl List {
    pub fn words(&self) -> &[usize] {
        self.0.as_deref().unwrap_or_default()
    }

    /// For any element type of a word's size.
    pub fn as_ptr<T>(&self) -> *const T {
        const { assert!(size_of::<T>() == size_of::<usize>()) };
        self.0.as_ref().map_or(null(), |words| words.as_ptr().cast())
    }
}

object! {
    /// A `byte[]` of UTF-8, or null.
    Text: "[B"
}

impl Text {
    pub fn bytes(self) -> Option<Vec<u8>> {
        // SAFETY: the signature says so.
        (!self.0.is_null()).then(|| unsafe { self.0.bytes() })
    }

    pub fn string(self) -> String {
        String::from_utf8_lossy(&self.bytes().unwrap_or_default()).into_owned()
    }

    /// A NUL inside the text would cut it short, and is refused.
    pub fn c_string(self) -> Result<CText> {
        Ok(CText(self.bytes().map(CString::new).transpose().map_err(|_| CL_INVALID_VALUE)?))
    }

    pub fn env(self) -> Env {
        self.0.env
    }
}

pub struct CText(Option<CString>);

impl CText {
    pub fn as_ptr(&self) -> *const c_char {
        self.0.as_ref().map_or(null(), |text| text.as_ptr())
    }
}

/// The last parameters of a `clGet…Info` call. The native method returns the value's size.
pub struct Query {
    pub name: u32,
    pub size: usize,
    pub value: *mut c_void,
}

pub struct RawQuery(pub jint, pub jlong, pub jobject, pub jlong);

impl Query {
    pub const SIGNATURE: &str = "IJLjava/nio/Buffer;J";

    /// # Safety
    /// As for [`Argument::decode`].
    pub unsafe fn decode(env: Env, RawQuery(name, size, raw, extent): RawQuery) -> Result<Query> {
        let value = Buffer(Local { env, raw }).bytes(extent as Extent, size as usize)?;
        Ok(Query { name: name as u32, size: size as usize, value })
    }

    /// Asks for a value's size, and then for the value.
    pub fn bytes(name: u32, ask: impl Fn(Query) -> Result<usize>) -> Result<Vec<u8>> {
        let mut bytes = vec![0u8; ask(Query { name, size: 0, value: null_mut() })?];
        ask(Query { name, size: bytes.len(), value: bytes.as_mut_ptr().cast() })?;
        Ok(bytes)
    }

    pub fn text(name: u32, ask: impl Fn(Query) -> Result<usize>) -> Result<String> {
        Ok(String::from_utf8_lossy(&Query::bytes(name, ask)?).trim_end_matches('\0').into())
    }
}
