//! What a program's source can draw on, besides OpenCL C itself.

#![forbid(unsafe_code)]

/// A header that `#include "name"` finds before any file.
pub struct Header<'a> {
    pub name: &'a [u8],
    pub source: &'a [u8],
}

/// The OpenCL C extensions that the device lists and the front end enables.
pub const EXTENSIONS: &[&str] = &[
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_fp64",
    "cl_khr_3d_image_writes",
];
