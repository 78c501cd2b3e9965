//! Turns safe functions into C entry points.
//!
//! The wrapper converts each argument with [`FromC`], which looks handles up, then catches panics and returns the
//! outcome in C's way. There is one adapter for each shape that OpenCL's calls have:
//!
//! | Adapter | Its last C arguments | The function takes them as | And returns |
//! | --- | --- | --- | --- |
//! | [`Status`] | | | `Result` |
//! | [`Query`] | room, value, size | | `Result<Info>` |
//! | [`Lists`] | room, items, count | [`Listing`] | `Result` |
//! | [`Creates`] | error code | | `Result<Arc<T>>` |
//! | [`Enqueues`] | count, wait list, event | [`Submission`] | `Result` |
//! | [`Maps`] | count, wait list, event, error code | [`Submission`] | `Result` of an address |
//!
//! The compiler checks each function against the C signature of its slot in the table.

// The macro names each argument after its type parameter.
#![allow(non_snake_case)]

use super::error::{Result, error};
use super::from_c::FromC;
use super::handle::{ApiObject, Handle};
use super::info::{Info, Listing};
use super::pointer::{In, Out, OutArray};
use super::submission::Submission;
use opencl_sys::*;
use std::any::type_name;
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::{mem, ptr};

/// Calls `body` with the function whose type is `F`, and gives the error code of a failure or panic.
#[inline(always)]
fn guard<F: Copy, T>(body: impl FnOnce(F) -> Result<T>) -> std::result::Result<T, cl_int> {
    const { assert!(size_of::<F>() == 0, "an entry point must be a function item") };
    // SAFETY: `F` has no bytes and is `Copy`, and its adapter was given a value of it.
    let function = unsafe { mem::zeroed::<F>() };
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| body(function)));
    outcome
        .unwrap_or(Err(error(CL_OUT_OF_HOST_MEMORY, "internal error")))
        .map_err(|error| error.announce(type_name::<F>()))
}

/// The same for an entry point of a shape that has no adapter.
pub fn guard_call<F: Copy, T>(_: F, body: impl FnOnce(F) -> Result<T>) -> Option<T> {
    guard(body).ok()
}

fn code(outcome: std::result::Result<(), cl_int>) -> cl_int {
    outcome.err().unwrap_or(CL_SUCCESS)
}

/// # Safety
/// `code` is null or writable.
unsafe fn pointer(outcome: std::result::Result<*mut c_void, cl_int>, code: *mut cl_int) -> *mut c_void {
    if !code.is_null() {
        // SAFETY: the caller's promise.
        unsafe { code.write_unaligned(outcome.err().unwrap_or(CL_SUCCESS)) };
    }
    outcome.unwrap_or(ptr::null_mut())
}

/// What a call that returns a pointer makes.
pub trait Created {
    /// The pointer, and an error that is reported beside it.
    fn into_c(self) -> Result<(*mut c_void, Result)>;
}

impl<T: ApiObject> Created for Arc<T> {
    fn into_c(self) -> Result<(*mut c_void, Result)> {
        (self, Ok(())).into_c()
    }
}

/// A failed link still gives its program, which holds the log.
impl<T: ApiObject> Created for (Arc<T>, Result) {
    fn into_c(self) -> Result<(*mut c_void, Result)> {
        Ok((Handle::create(self.0)?.raw(), self.1))
    }
}

macro_rules! adapters {
    ($($adapter:ident $method:ident)*) => {$(
        pub trait $adapter<Parameters, C> {
            fn $method(self) -> Option<C>;
        }
    )*};
}

adapters!(Status status Query query Lists lists Creates creates Enqueues enqueues Maps maps);

/// An entry point that we don't have. It ignores its arguments and reports `CL_INVALID_OPERATION`.
pub trait Unimplemented {
    fn refusing() -> Self;
}

pub fn refusal<C: Unimplemented>() -> Option<C> {
    Some(C::refusing())
}

/// Implements one adapter for functions with the parameters `$P`, whose C types are `$R`.
macro_rules! adapter {
    ($adapter:ident::$method:ident [$($P:ident $R:ident)*] <$($extra:ident $(: $bound:ident)?)?> $signature:path,
     |$($tail:ident: $tail_type:ty),*| -> $returns:ty $body:block) => {
        impl<F, $($P: FromC<$R>, $R,)* $($extra $(: $bound)?)?>
            $adapter<($($P,)* $($extra,)?), unsafe extern "C" fn($($R,)* $($tail_type),*) -> $returns> for F
        where
            F: $signature + Copy,
        {
            fn $method(self) -> Option<unsafe extern "C" fn($($R,)* $($tail_type),*) -> $returns> {
                unsafe extern "C" fn entry<F: $signature + Copy, $($P: FromC<$R>, $R,)* $($extra $(: $bound)?)?>(
                    $($P: $R,)* $($tail: $tail_type),*
                ) -> $returns {
                    #[allow(unused_unsafe)]
                    // SAFETY: these are the arguments of an OpenCL call.
                    unsafe { $body }
                }
                Some(entry::<F, $($P, $R,)* $($extra)?>)
            }
        }
    };
}

/// Implements every adapter for this list of parameters and each shorter one.
macro_rules! arities {
    () => { arities!(@each); };
    ($first:ident $first_raw:ident $($rest:ident)*) => {
        arities!(@each $first $first_raw $($rest)*);
        arities!($($rest)*);
    };
    (@each $($P:ident $R:ident)*) => {
        adapter!(Status::status [$($P $R)*] <> Fn($($P),*) -> Result, | | -> cl_int {
            code(guard(|function: F| function($($P::from_c($P)?),*)))
        });
        adapter!(Query::query [$($P $R)*] <> Fn($($P),*) -> Result<Info>,
            |room: usize, value: *mut c_void, size: *mut usize| -> cl_int {
            code(guard(|function: F| {
                function($($P::from_c($P)?),*)?.write(OutArray::from_c(value.cast())?.with_room(room), Out::from_c(size)?)
            }))
        });
        adapter!(Lists::lists [$($P $R)*] <T> Fn($($P,)* Listing<T>) -> Result,
            |room: cl_uint, items: *mut T, count: *mut cl_uint| -> cl_int {
            code(guard(|function: F| {
                function($($P::from_c($P)?,)* Listing {
                    items: OutArray::from_c(items)?.with_room(room as usize),
                    count: Out::from_c(count)?,
                })
            }))
        });
        adapter!(Creates::creates [$($P $R)*] <T: Created> Fn($($P),*) -> Result<T>,
            |error_code: *mut cl_int| -> *mut c_void {
            let mut created = ptr::null_mut();
            pointer(guard(|function: F| {
                let outcome;
                (created, outcome) = function($($P::from_c($P)?),*)?.into_c()?;
                outcome.map(|()| created)
            }), error_code);
            created
        });
        adapter!(Enqueues::enqueues [$($P $R)*] <> Fn($($P,)* Submission) -> Result,
            |count: cl_uint, list: *const cl_event, event: *mut cl_event| -> cl_int {
            code(guard(|function: F| {
                function($($P::from_c($P)?,)* Submission::new(In::from_c(list)?.list(count), Out::from_c(event)?))
            }))
        });
        adapter!(Maps::maps [$($P $R)*] <> Fn($($P,)* Submission) -> Result<usize>,
            |count: cl_uint, list: *const cl_event, event: *mut cl_event, error_code: *mut cl_int| -> *mut c_void {
            pointer(guard(|function: F| {
                let submission = Submission::new(In::from_c(list)?.list(count), Out::from_c(event)?);
                Ok(function($($P::from_c($P)?,)* submission)? as *mut c_void)
            }), error_code)
        });

        impl<$($R),*> Unimplemented for unsafe extern "C" fn($($R),*) -> cl_int {
            fn refusing() -> Self {
                extern "C" fn entry<$($R),*>($(_: $R),*) -> cl_int {
                    CL_INVALID_OPERATION
                }
                entry::<$($R),*>
            }
        }

        impl<$($R),*> Unimplemented for unsafe extern "C" fn($($R,)* *mut cl_int) -> *mut c_void {
            fn refusing() -> Self {
                unsafe extern "C" fn entry<$($R),*>($(_: $R,)* code: *mut cl_int) -> *mut c_void {
                    // SAFETY: this is the error code argument of an OpenCL call.
                    unsafe { pointer(Err(CL_INVALID_OPERATION), code) }
                }
                entry::<$($R),*>
            }
        }
    };
}

arities!(P1 R1 P2 R2 P3 R3 P4 R4 P5 R5 P6 R6 P7 R7 P8 R8 P9 R9 P10 R10 P11 R11);
