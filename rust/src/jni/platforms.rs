//! The platforms that Java sees: the installed drivers', in the ICD loader's order, and then ours.
//!
//! JOCL's default platform is the first of those with the highest version, so in this order ours is the default only
//! when it is alone.

use super::buffers::Query;
use super::driver::{Driver, Platform, answer, run};
use super::error::Result;
use crate::api::settings::{self, Platforms};
use libloading::Library;
use opencl_sys::cl_icd::{cl_icd_dispatch, clGetPlatformIDs_t};
use opencl_sys::*;
use std::ffi::c_void;
use std::mem::offset_of;
use std::ptr::null_mut;
use std::sync::LazyLock;

const ICD_LOADER: &str = "libOpenCL.so.1";
const OUR_NAME: &str = "jocl-rs";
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

/// The platform that a list of context properties names, or else the first one.
pub fn for_context(properties: &[usize]) -> Result<Platform> {
    named_in(properties)?.map_or_else(|| find(0), Ok)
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
    if offers_builtin(choice, system.iter().map(|&(_, version)| version).max()) {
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
    // SAFETY: an ICD loader is made to be opened by any program.
    let loader = match unsafe { Library::new(ICD_LOADER) } {
        // Drivers start threads, so the loader is never closed.
        Ok(loader) => Box::leak(Box::new(loader)),
        Err(cause) => {
            log::info!("no installed drivers: {ICD_LOADER}: {cause}");
            return Vec::new();
        }
    };
    // SAFETY: OpenCL gives the function this type.
    let function = unsafe { loader.get::<clGetPlatformIDs_t>(c"clGetPlatformIDs") }.ok().and_then(|symbol| *symbol);
    let platforms = list(|count, ids, total| run!(@pointer function, (count, ids, total)));
    platforms.into_iter().filter_map(|raw| admit(raw).ok().flatten()).collect()
}

/// Registers an installed platform and its devices, unless it has none or is our own ICD.
fn admit(raw: cl_platform_id) -> Result<Option<(Platform, Version)>> {
    // SAFETY: the ICD loader listed the platform, and every table starts with the functions of OpenCL 1.0.
    let oldest = Platform { driver: unsafe { driver_of(raw, (1, 0)) }, raw };
    let version = parse_version(&text(oldest, CL_PLATFORM_VERSION)?).unwrap_or((1, 0));
    if text(oldest, CL_PLATFORM_NAME)? == OUR_NAME {
        return Ok(None);
    }
    let devices = [CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CUSTOM].map(|kind| devices(oldest, kind)).concat();
    if devices.is_empty() {
        return Ok(None);
    }
    // SAFETY: the platform reports this version.
    let driver = unsafe { driver_of(raw, version) };
    for device in devices {
        driver.adopt_for_ever::<CL_INVALID_DEVICE>(device);
    }
    Ok(Some((driver.adopt_for_ever(raw), version)))
}

/// Copies the part of a platform's table that exists in `version`. The ICD loader would jump through an empty
/// slot, or one beyond the table's end.
///
/// # Safety
/// `platform` is an ICD's, of at least that version.
unsafe fn driver_of(platform: cl_platform_id, version: Version) -> Driver {
    let size = match version {
        (3.., _) => offset_of!(cl_icd_dispatch, clSetContextDestructorCallback) + size_of::<usize>(),
        (2, _) => offset_of!(cl_icd_dispatch, clGetKernelSubGroupInfoKHR),
        (1, 2..) => offset_of!(cl_icd_dispatch, clCreateFromGLTexture) + size_of::<usize>(),
        (1, 1) => offset_of!(cl_icd_dispatch, clCreateSubDevices),
        _ => offset_of!(cl_icd_dispatch, clGetGLContextInfoKHR),
    };
    // SAFETY: an ICD's handle starts with a pointer to its table, and zeros are empty slots.
    unsafe {
        let table: &mut cl_icd_dispatch = Box::leak(Box::new(std::mem::zeroed()));
        std::ptr::from_mut(table).cast::<u8>().copy_from(*platform.cast::<*const u8>(), size);
        Driver::system(table)
    }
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
