//! Converts the arguments of a C call to the types that entry points take.

use super::error::Result;
use super::handle::{ApiObject, Handle};
use opencl_sys::{CL_FALSE, cl_bool};
use std::ffi::c_void;
use std::sync::Arc;

pub trait FromC<Raw>: Sized {
    /// # Safety
    /// `raw` is an argument of the running OpenCL call, and is what the specification asks for. The result
    /// must not outlive that call.
    unsafe fn from_c(raw: Raw) -> Result<Self>;
}

/// Passes from C unchanged.
pub trait Plain {}
impl Plain for i32 {}
impl Plain for u32 {}
impl Plain for u64 {}
impl Plain for usize {}
impl<A, B> Plain for Option<unsafe extern "C" fn(A, B)> {}
impl<A, B, C> Plain for Option<unsafe extern "C" fn(A, B, C)> {}
impl<A, B, C, D> Plain for Option<unsafe extern "C" fn(A, B, C, D)> {}

impl<T: Plain> FromC<T> for T {
    unsafe fn from_c(raw: T) -> Result<T> {
        Ok(raw)
    }
}

impl FromC<cl_bool> for bool {
    unsafe fn from_c(raw: cl_bool) -> Result<bool> {
        Ok(raw != CL_FALSE)
    }
}

impl<T: ApiObject> FromC<*mut c_void> for Handle<T> {
    unsafe fn from_c(raw: *mut c_void) -> Result<Self> {
        Ok(Handle::new(raw))
    }
}

impl<T: ApiObject> FromC<*mut c_void> for Arc<T> {
    unsafe fn from_c(raw: *mut c_void) -> Result<Self> {
        Handle::new(raw).get()
    }
}
