//! The platform, and what the ICD loader needs to find it.

#![forbid(unsafe_code)]

use super::error::{Result, error};
use super::handle::Handle;
use super::info::{Info, Listing, UNKNOWN_QUERY};
use super::version;
use crate::runtime::{Identity, Platform, settings};
use crate::sys::sync::LazyLock;
use opencl_sys::*;
use std::sync::Arc;

pub const NAME: &str = "jocl-rs";
pub const PROFILE: &str = "FULL_PROFILE";

/// There is no platform while a setting is mistyped.
pub fn get() -> Result<&'static Arc<Platform>> {
    static PLATFORM: LazyLock<Option<Arc<Platform>>> = LazyLock::new(|| {
        let started = settings::start().inspect_err(|mistake| log::error!("{mistake}"));
        started.ok().map(|_| Arc::new(Platform { identity: Identity::default() }))
    });
    PLATFORM.as_ref().ok_or(error(CL_PLATFORM_NOT_FOUND_KHR, "a setting is mistyped"))
}

/// Null stands for our only platform.
pub fn check(platform: Handle<Platform>) -> Result {
    if platform.is_null() { get().map(drop) } else { platform.get().map(drop) }
}

pub fn list(platforms: Listing<cl_platform_id>) -> Result {
    platforms.ensure_wanted()?;
    platforms.count.set(0);
    platforms.offer(&[Handle::lend(get()?)?.raw()])
}

pub fn info(platform: Handle<Platform>, name: cl_platform_info) -> Result<Info> {
    check(platform)?;
    Ok(match name {
        CL_PLATFORM_PROFILE => Info::text(PROFILE),
        CL_PLATFORM_VERSION => version::text(version::of_platform()),
        CL_PLATFORM_NUMERIC_VERSION => version::numeric(version::of_platform()).into(),
        CL_PLATFORM_NAME | CL_PLATFORM_VENDOR => Info::text(NAME),
        CL_PLATFORM_EXTENSIONS => Info::text(version::extensions().join(" ")),
        CL_PLATFORM_EXTENSIONS_WITH_VERSION => version::extensions_with_versions(),
        CL_PLATFORM_HOST_TIMER_RESOLUTION => 0u64.into(),
        CL_PLATFORM_ICD_SUFFIX_KHR => Info::text("JOCLRS"),
        _ => return Err(UNKNOWN_QUERY),
    })
}

/// Only a hint, and the compiler is part of this library.
pub fn unload_compiler() -> Result {
    Ok(())
}

pub fn unload_platform_compiler(_: Arc<Platform>) -> Result {
    unload_compiler()
}
