//! The platforms that Java sees: the installed drivers', in their library's order, and then ours.
//!
//! JOCL's default platform is the first of those with the highest version, so in this order ours is the default only
//! when it is alone.

use super::buffers::{List, Query};
use super::driver::{Driver, Platform, answer, ask, run};
use super::error::Result;
use super::installed::{Functions, library, registry};
use crate::api;
use crate::api::settings::{self, Platforms};
use opencl_sys::*;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::LazyLock;

const OUR_NAME: &str = "jocl-rs";
/// The oldest that our platform can report.
const OUR_VERSION: Version = (1, 2);

type Version = (u32, u32);

/// The addresses of the handles.
pub fn all() -> &'static [usize] {
    static ALL: LazyLock<Vec<usize>> = LazyLock::new(discover);
    &ALL
}

/// A null platform is the first one.
pub fn find(address: usize) -> Result<Platform> {
    let first = all().first().copied().unwrap_or_default();
    Platform::find(if address == 0 { first } else { address })
}

/// The platform that a list of context properties names.
pub fn named_in(properties: &[usize]) -> Result<Option<Platform>> {
    let named = properties.chunks_exact(2).filter(|pair| pair[0] == CL_CONTEXT_PLATFORM as usize);
    named.map(|pair| Platform::find(pair[1])).try_fold(None, |first, next| next.map(|next| first.or(Some(next))))
}

/// The platform that a list of context properties names, or else the first one. That is then added to the list, since
/// an ICD loader's own choice may be one that we hide.
pub fn for_context(properties: &mut List) -> Result<Platform> {
    if let Some(platform) = named_in(properties.words())? {
        return Ok(platform);
    }
    let first = find(0)?;
    if !first.driver.is_builtin() {
        properties.add_property(CL_CONTEXT_PLATFORM as usize, first.raw as usize);
    }
    Ok(first)
}

/// Whether an installed driver has a GPU.
pub fn has_installed_gpu() -> bool {
    let installed = all().iter().filter_map(|&address| Platform::find(address).ok());
    installed.filter(|platform| !platform.driver.is_builtin()).any(|it| !devices(it, CL_DEVICE_TYPE_GPU).is_empty())
}

pub fn devices(Platform { driver, raw }: Platform, kind: cl_device_type) -> Vec<cl_device_id> {
    list(|count, ids, total| run!(driver, clGetDeviceIDs(raw, kind, count, ids, total)))
}

fn discover() -> Vec<usize> {
    let choice = settings::fixed().platforms;
    let system = if choice == Platforms::Builtin { Vec::new() } else { installed() };
    let mut platforms: Vec<usize> = system.iter().map(|(platform, _)| platform.raw as usize).collect();
    let newest = system.iter().map(|&(_, version)| version).max();
    if offers_builtin(choice, newest) {
        newest.into_iter().for_each(api::stay_behind);
        let ours = list(|count, ids, total| run!(Driver::BUILTIN, clGetPlatformIDs(count, ids, total)));
        platforms.extend(ours.into_iter().map(|raw| raw as usize));
    }
    platforms
}

/// Beside drivers that are all older, ours is hidden, or JOCL would prefer it to the application's GPU.
fn offers_builtin(choice: Platforms, newest_installed: Option<Version>) -> bool {
    choice != Platforms::System && newest_installed.is_none_or(|version| version >= OUR_VERSION)
}

fn installed() -> Vec<(Platform, Version)> {
    let Some(library) = library::open() else { return Vec::new() };
    let exported = &*Box::leak(Box::new(Functions::exported_by(library)));
    let platforms = list(|count, ids, total| run!(Driver::system(exported), clGetPlatformIDs(count, ids, total)));
    platforms.into_iter().filter_map(|raw| admit(exported, raw).ok().flatten()).collect()
}

/// Registers an installed platform and its devices, unless it has none or is our own ICD.
fn admit(exported: &'static Functions, raw: cl_platform_id) -> Result<Option<(Platform, Version)>> {
    let platform = Platform { driver: Driver::system(exported), raw };
    let version = parse_version(&text(platform, CL_PLATFORM_VERSION)?).unwrap_or((1, 0));
    if text(platform, CL_PLATFORM_NAME)? == OUR_NAME {
        return Ok(None);
    }
    let devices = [CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CUSTOM].map(|kind| devices(platform, kind)).concat();
    if devices.is_empty() {
        return Ok(None);
    }
    let is_icd = text(platform, CL_PLATFORM_EXTENSIONS).is_ok_and(|all| all.split(' ').any(|it| it == "cl_khr_icd"));
    let mut own = is_icd.then(|| exported.of_icd(raw as usize, version)).flatten();
    // With such a callback, its clReleaseContext often hangs from a process's second context on (driver 580).
    if let Some(own) = &mut own
        && text(platform, CL_PLATFORM_VENDOR).is_ok_and(|vendor| vendor.starts_with("NVIDIA"))
    {
        own.table.clSetContextDestructorCallback = None;
    }
    let functions = own.map_or(exported, |own| Box::leak(Box::new(own)));
    registry::add_driver(functions);
    let driver = Driver::system(functions);
    for device in devices {
        driver.adopt_for_ever::<CL_INVALID_DEVICE>(device);
        let number = |name| ask!(driver, clGetDeviceInfo(device, name));
        if let (Ok(units), Ok(mhz)) = (number(CL_DEVICE_MAX_COMPUTE_UNITS), number(CL_DEVICE_MAX_CLOCK_FREQUENCY)) {
            api::rank_below(units as u32, mhz as u32);
        }
    }
    Ok(Some((driver.adopt_for_ever(raw), version)))
}

/// All that a `clGet…IDs` function lists, which is nothing if it fails.
fn list(function: impl Fn(u32, *mut *mut c_void, *mut u32) -> Result<()>) -> Vec<*mut c_void> {
    let mut count = 0;
    let listed = function(0, null_mut(), &mut count).and_then(|()| {
        let mut handles = vec![null_mut(); count as usize];
        function(count, handles.as_mut_ptr(), null_mut()).map(|()| handles)
    });
    listed.unwrap_or_default()
}

pub fn text(platform: Platform, name: u32) -> Result<String> {
    Query::text(name, |query| answer!(platform.driver, clGetPlatformInfo(platform.raw), query))
}

fn parse_version(text: &str) -> Option<Version> {
    let (major, minor) = text.strip_prefix("OpenCL ")?.split(' ').next()?.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ours_is_offered_unless_it_would_become_the_default() {
        let beside = |text| offers_builtin(Platforms::All, parse_version(text));
        assert!(beside("OpenCL 3.0 CUDA 12.4.89") && beside("OpenCL 1.2 ") && beside("OpenCL 2.1"));
        assert!(!beside("OpenCL 1.1 Mesa 22.3.6"));
        assert!(offers_builtin(Platforms::All, None) && !offers_builtin(Platforms::System, None));
    }
}
