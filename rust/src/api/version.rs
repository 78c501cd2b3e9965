//! The version of OpenCL that the platform and the device report, and the extensions that go with it.
//!
//! Every call and query works whatever that is.

#![forbid(unsafe_code)]

use super::info::Info;
use crate::runtime::settings::{self, Version};
use crate::runtime::{EXTENSIONS, LATER_EXTENSIONS};
use opencl_sys::{CL_NAME_VERSION_MAX_NAME_SIZE, CL_VERSION_MINOR_BITS, CL_VERSION_PATCH_BITS, cl_version};
use std::sync::OnceLock;

/// Major and minor.
pub type Number = (u32, u32);

static NEWEST_OTHER_PLATFORM: OnceLock<Number> = OnceLock::new();

/// Keeps the platform's version from passing that of another, since JOCL's default is the newest platform.
pub fn stay_behind(newest_other: Number) {
    NEWEST_OTHER_PLATFORM.get_or_init(|| newest_other);
}

pub fn of_device() -> Number {
    match settings::fixed().opencl {
        Version::V1_2 => (1, 2),
        Version::V3_0 => (3, 0),
    }
}

/// A few calls are then refused as OpenCL 3.0's conformance tests demand, where that differs from 1.2.
pub fn is_3_0() -> bool {
    of_device() == (3, 0)
}

pub fn of_platform() -> Number {
    NEWEST_OTHER_PLATFORM.get().map_or(of_device(), |&other| other.min(of_device()))
}

pub fn text((major, minor): Number) -> Info {
    Info::text(format!("OpenCL {major}.{minor} jocl-rs {}", env!("CARGO_PKG_VERSION")))
}

pub fn numeric((major, minor): Number) -> cl_version {
    (major << CL_VERSION_MINOR_BITS | minor) << CL_VERSION_PATCH_BITS
}

/// An application that sees one of the later extensions on a device of 1.2 would ask for it in OpenCL C 1.2.
pub fn extensions() -> Vec<&'static str> {
    let later = if is_3_0() { LATER_EXTENSIONS } else { &[] };
    [&["cl_khr_icd"], EXTENSIONS, later].concat()
}

pub fn extensions_with_versions() -> Info {
    names_with_versions(extensions().into_iter().map(|name| (name, (1, 0))))
}

/// An array of `cl_name_version`.
pub fn names_with_versions<'a>(entries: impl IntoIterator<Item = (&'a str, Number)>) -> Info {
    let entry = |(name, version): (&'a str, Number)| {
        let padded = name.bytes().chain(std::iter::repeat(0)).take(CL_NAME_VERSION_MAX_NAME_SIZE);
        numeric(version).to_ne_bytes().into_iter().chain(padded)
    };
    Info::Bytes(entries.into_iter().flat_map(entry).collect())
}
