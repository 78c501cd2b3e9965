//! Java's buffers and arrays as checked pointers.
//!
//! A buffer reaches from its position to its capacity, and may have any alignment. One that is too short for the
//! call is `CL_INVALID_VALUE`. Whatever decides how many bytes a driver touches is copied before it is checked, so
//! another Java thread can't change it afterwards.

use super::error::{Result, require};
use super::fields;
use super::jvm::{Frame, Kept, Local};
use super::native::{Argument, natives, object};
use jni::objects::JObject;
use opencl_sys::CL_INVALID_VALUE;
use smallvec::SmallVec;
use std::ffi::{CString, c_char, c_void};
use std::marker::PhantomData;
use std::ptr::{null, null_mut};

object! {
    /// A direct `Buffer` or null. The next parameter is its [`Extent`].
    Buffer(JObject): "Ljava/nio/Buffer;"
}

/// From `Extents`: the position in bytes in the high half, and the bytes that follow it in the low half.
pub type Extent = u64;

impl Buffer<'_> {
    /// The address of element 0.
    pub fn base(self) -> *mut c_void {
        // SAFETY: `Extents` refuses a buffer that is not direct.
        if self.0.is_null() { null_mut() } else { unsafe { fields::buffer_address(self.0) }.cast() }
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
    pub fn keep(self) -> Result<Option<Kept>> {
        (!self.0.is_null()).then(|| self.0.keep()).transpose()
    }
}

/// A `PointerBuffer` or null: handles, addresses or sizes.
#[derive(Clone, Copy)]
pub struct Pointers<'frame> {
    start: *mut usize,
    available: usize,
    argument: PhantomData<Local<'frame>>,
}

impl Argument for Pointers<'_> {
    type Raw<'frame> = JObject<'frame>;
    type In<'frame> = Pointers<'frame>;
    const SIGNATURE: &'static str = "Lcom/jogamp/common/nio/PointerBuffer;";

    unsafe fn decode<'frame, 'call: 'frame>(
        frame: Frame<'frame>,
        object: &'frame JObject<'call>,
    ) -> Result<Pointers<'frame>> {
        if object.is_null() {
            return Ok(Pointers { start: null_mut(), available: 0, argument: PhantomData });
        }
        // SAFETY: the signature says so.
        let (base, position, capacity) = unsafe { fields::pointer_buffer(Local { frame, object }) }?;
        Ok(Pointers {
            start: base.wrapping_add(position),
            available: capacity.saturating_sub(position),
            argument: PhantomData,
        })
    }
}

impl Pointers<'_> {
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

    /// Adds a pair to a list that came from [`Pointers::properties`].
    pub fn add_property(&mut self, name: usize, value: usize) {
        self.0.get_or_insert_with(|| SmallVec::from_slice(&[0])).insert_from_slice(0, &[name, value]);
    }

    /// For any element type of a word's size.
    pub fn as_ptr<T>(&self) -> *const T {
        const { assert!(size_of::<T>() == size_of::<usize>()) };
        self.0.as_ref().map_or(null(), |words| words.as_ptr().cast())
    }
}

object! {
    /// A `byte[]` of UTF-8, or null.
    Text(JByteArray): "[B"
}

impl Text<'_> {
    pub fn bytes(self) -> Result<Option<Vec<u8>>> {
        let Local { frame, object } = self.0;
        Ok((!object.is_null()).then(|| frame.with_env(|env| env.convert_byte_array(object))).transpose()?)
    }

    pub fn string(self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes()?.unwrap_or_default()).into_owned())
    }

    /// A NUL inside the text would cut it short, and is refused.
    pub fn c_string(self) -> Result<CText> {
        Ok(CText(self.bytes()?.map(CString::new).transpose().map_err(|_| CL_INVALID_VALUE)?))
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

natives!(Query(name: u32, size: usize, value: Buffer<'static>, extent: Extent));

impl Query {
    #[inline]
    fn new(name: u32, size: usize, value: Buffer, extent: Extent) -> Result<Query> {
        Ok(Query { name, size, value: value.bytes(extent, size)? })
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
