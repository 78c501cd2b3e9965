//! Answers to the `clGet*Info` queries.

use super::error::{Error, Result, ensure};
use super::handle::{ApiObject, Handle};
use super::pointer::{Out, OutList};
use opencl_sys::{CL_INVALID_VALUE, cl_image_format};
use std::sync::Arc;

pub const UNKNOWN_QUERY: Error = Error { code: CL_INVALID_VALUE, cause: "there is no such query" };

/// A value in its C representation. `into` keeps the size of the Rust type, so give numbers the query's type.
pub enum Info {
    Word32(u32),
    Word64(u64),
    Bytes(Vec<u8>),
    Indirect(Indirect),
}

/// Arrays that each go where the caller's array of pointers says.
pub struct Indirect(Vec<Vec<u8>>);

impl Info {
    pub fn text(text: impl AsRef<[u8]>) -> Info {
        Info::Bytes([text.as_ref(), b"\0"].concat())
    }

    /// An array of `size_t`, properties or handles.
    pub fn words(words: impl IntoIterator<Item = usize>) -> Info {
        Info::Bytes(words.into_iter().flat_map(usize::to_ne_bytes).collect())
    }

    pub fn properties(list: &[isize]) -> Info {
        Info::words(list.iter().map(|&property| property as usize))
    }

    /// # Safety
    /// This must answer a query whose caller gives an array of pointers, each null or with room for its array.
    pub unsafe fn indirect(arrays: Vec<Vec<u8>>) -> Info {
        Info::Indirect(Indirect(arrays))
    }

    /// A handle, or null for `None`.
    pub fn handle<'a, T: ApiObject>(object: impl Into<Option<&'a Arc<T>>>) -> Result<Info> {
        Ok(object.into().map_or(Ok(0), address)?.into())
    }

    pub fn handles<T: ApiObject>(objects: &[Arc<T>]) -> Result<Info> {
        Ok(Info::words(objects.iter().map(address).collect::<Result<Vec<_>>>()?))
    }

    #[inline(always)]
    pub fn write(self, value: OutList<u8>, size: Out<usize>) -> Result {
        let announce = |needed: usize| {
            ensure(value.is_null() || value.room() >= needed, CL_INVALID_VALUE, "the answer doesn't fit")
                .map(|()| size.set(needed))
        };
        let write = |bytes: &[u8]| announce(bytes.len()).map(|()| value.set_all(bytes));
        match self {
            Info::Word32(word) => write(&word.to_ne_bytes()),
            Info::Word64(word) => write(&word.to_ne_bytes()),
            Info::Bytes(bytes) => write(&bytes),
            Info::Indirect(Indirect(arrays)) => {
                announce(arrays.len() * size_of::<*mut u8>())?;
                // SAFETY: by the contract of `Info::indirect`.
                unsafe { value.scatter(&arrays) };
                Ok(())
            }
        }
    }
}

fn address<T: ApiObject>(object: &Arc<T>) -> Result<usize> {
    Ok(Handle::lend(object)?.raw() as usize)
}

macro_rules! from_numbers {
    ($($number:ty => $word:ident),*) => {$(
        impl From<$number> for Info {
            fn from(number: $number) -> Info {
                Info::$word(number as _)
            }
        }
    )*};
}

from_numbers!(bool => Word32, i32 => Word32, u32 => Word32, u64 => Word64, usize => Word64);

impl From<cl_image_format> for Info {
    fn from(format: cl_image_format) -> Info {
        Info::Bytes([format.image_channel_order, format.image_channel_data_type].map(u32::to_ne_bytes).concat())
    }
}

/// The caller's array for the calls that list objects or formats.
pub struct Listing<'a, T> {
    pub items: OutList<'a, T>,
    pub count: Out<'a, u32>,
}

impl<T: Copy> Listing<'_, T> {
    /// Gives the total, and as many of `items` as fit.
    pub fn offer(&self, items: &[T]) -> Result {
        ensure(self.items.is_null() || self.items.room() > 0, CL_INVALID_VALUE, "the list has no room")?;
        self.items.set_all(&items[..items.len().min(self.items.room())]);
        self.count.set(items.len() as u32);
        Ok(())
    }

    /// Fails unless the caller asks for the items or their number.
    pub fn ensure_wanted(&self) -> Result {
        let wanted = if self.items.is_null() { !self.count.is_null() } else { self.items.room() > 0 };
        ensure(wanted, CL_INVALID_VALUE, "there is no room for the list or its length")
    }
}

impl Listing<'_, *mut std::ffi::c_void> {
    /// Gives the total. If the caller wants the objects too, all must fit, and each gets a reference.
    pub fn hand_over<T: ApiObject>(&self, objects: Vec<Arc<T>>) -> Result {
        let count = objects.len();
        if !self.items.is_null() {
            ensure(self.items.room() >= count, CL_INVALID_VALUE, "the list is too short")?;
            objects.iter().try_for_each(|object| Handle::reserve(&**object).map(drop))?;
            let handles = objects.into_iter().map(|object| Ok(Handle::create(object)?.raw()));
            self.items.set_all(&handles.collect::<Result<Vec<_>>>()?);
        }
        self.count.set(count as u32);
        Ok(())
    }
}
