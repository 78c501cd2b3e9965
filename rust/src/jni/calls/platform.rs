//! Platforms and devices.

use crate::api::settings::{self, DeviceType};
use crate::jni::buffers::{Pointers, Query, Text};
use crate::jni::driver::{Device, Driver, Platform, answer, ask, call, run};
use crate::jni::error::{Result, require};
use crate::jni::installed::address_in;
use crate::jni::native::Class;
use crate::jni::platforms;
use opencl_sys::*;
use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;

pub fn methods(class: &mut Class) {
    class.add(c"getPlatformIds", get_platform_ids);
    class.add(c"getPlatformInfo", |platform: usize, query: Query| {
        let platform = platforms::find(platform)?;
        answer!(platform.driver, clGetPlatformInfo(platform.raw), query)
    });
    class.add(c"getDeviceIds", get_device_ids);
    class.add(c"getDeviceInfo", |device: Device, query: Query| {
        answer!(device.driver, clGetDeviceInfo(device.raw), query)
    });
    class.add(c"createSubDevices", create_sub_devices);
    class.add(c"createSubDevicesExt", create_sub_devices_ext);
    class.add(c"clRetainDevice", Device::retain);
    class.add(c"clReleaseDevice", Device::release);
    class.add(c"clRetainDeviceEXT", |device: Device| device.retain_with(device.driver.table().clRetainDeviceEXT));
    class.add(c"clReleaseDeviceEXT", |device: Device| device.release_with(device.driver.table().clReleaseDeviceEXT));
    // Only a hint, and the ICD loader passes it to no driver either.
    class.add(c"clUnloadCompiler", || Ok(()));
    class.add(c"clUnloadPlatformCompiler", |platform: Platform| {
        run!(platform.driver, clUnloadPlatformCompiler(platform.raw))
    });
    class.add(c"getFunction", get_function);
    class.add(c"getExtensionFunction", |platform: Platform, name: Text| {
        let name = name.c_string()?;
        require(!name.as_ptr().is_null(), CL_INVALID_VALUE)?;
        Ok(extension_address(platform, name.as_ptr())? as usize)
    });
}

fn get_platform_ids(capacity: u32, platforms: Pointers) -> Result<usize> {
    require(capacity > 0 || platforms.is_null(), CL_INVALID_VALUE)?;
    platforms.reserve(capacity as usize)?;
    let all = platforms::all();
    require(!all.is_empty(), CL_PLATFORM_NOT_FOUND_KHR)?;
    platforms.write(&all[..all.len().min(capacity as usize)]);
    Ok(all.len())
}

fn get_device_ids(platform: usize, kind: u64, capacity: u32, devices: Pointers) -> Result<usize> {
    let Platform { driver, raw } = platforms::find(platform)?;
    spare_needless_hint(driver, kind)?;
    let list = |ids, count| run!(driver, clGetDeviceIDs(raw, kind, capacity, ids, count));
    list_handles(capacity, devices, list, |device| driver.adopt_for_ever::<CL_INVALID_DEVICE>(device))
}

/// Asked for a GPU, the built-in driver advises `device_type=gpu`, which is wrong where there is a real one.
pub fn spare_needless_hint(driver: Driver, kind: u64) -> Result<()> {
    let would_advise =
        kind == CL_DEVICE_TYPE_GPU && driver.is_builtin() && settings::fixed().device_type == DeviceType::Cpu;
    require(!(would_advise && platforms::has_installed_gpu()), CL_DEVICE_NOT_FOUND)
}

fn create_sub_devices(device: Device, properties: Pointers, capacity: u32, devices: Pointers) -> Result<usize> {
    let (Device { driver, raw }, properties) = (device, properties.partition()?);
    let list = |ids, count| run!(driver, clCreateSubDevices(raw, properties.as_ptr(), capacity, ids, count));
    list_handles(capacity, devices, list, |device| driver.adopt::<CL_INVALID_DEVICE>(device))
}

fn create_sub_devices_ext(device: Device, properties: Pointers, capacity: u32, devices: Pointers) -> Result<usize> {
    let (Device { driver, raw }, properties) = (device, properties.partition()?);
    let list = |ids, count| run!(driver, clCreateSubDevicesEXT(raw, properties.as_ptr(), capacity, ids, count));
    list_handles(capacity, devices, list, |device| driver.adopt::<CL_INVALID_DEVICE>(device))
}

/// Runs a function that fills an array with handles, and gives the count that it reports.
pub fn list_handles<Adopted>(
    capacity: u32,
    destination: Pointers,
    list: impl FnOnce(*mut *mut c_void, *mut u32) -> Result<()>,
    adopt: impl Fn(*mut c_void) -> Adopted,
) -> Result<usize> {
    destination.reserve(capacity as usize)?;
    let mut handles = vec![0usize; if destination.is_null() { 0 } else { capacity as usize }];
    let mut count = 0;
    list(if destination.is_null() { null_mut() } else { handles.as_mut_ptr().cast() }, &mut count)?;
    handles.truncate(count as usize);
    for &handle in &handles {
        adopt(handle as *mut c_void);
    }
    destination.write(&handles);
    Ok(count as usize)
}

/// A function of the first platform. Where that lacks it, the built-in driver's refuses the platform's handles.
fn get_function(name: Text) -> Result<usize> {
    let (text, name) = (name.string()?, name.c_string()?);
    require(!name.as_ptr().is_null(), CL_INVALID_VALUE)?;
    let platform = platforms::find(0);
    let drivers = platform.iter().map(|platform| platform.driver).chain([Driver::BUILTIN]);
    match drivers.filter_map(|driver| address_in(driver.table(), &text)).next() {
        Some(address) => Ok(address),
        None => Ok(extension_address(platform?, name.as_ptr())? as usize),
    }
}

fn extension_address(Platform { driver, raw }: Platform, name: *const c_char) -> Result<*mut c_void> {
    Ok(match driver.table().clGetExtensionFunctionAddressForPlatform {
        Some(_) => call!(driver, clGetExtensionFunctionAddressForPlatform(raw, name)),
        None => call!(driver, clGetExtensionFunctionAddress(name)),
    })
}

/// An extension's function that has no slot in the table, from the platform of `device`.
///
/// # Safety
/// `Function` is the optional function pointer that `name` stands for, and `device` is the driver's.
pub unsafe fn extension<Function>(driver: Driver, device: usize, name: &CStr) -> Result<Function> {
    const { assert!(size_of::<Function>() == size_of::<usize>()) };
    let platform = ask!(driver, clGetDeviceInfo(device as cl_device_id, CL_DEVICE_PLATFORM))?;
    let address = extension_address(Platform { driver, raw: platform as cl_platform_id }, name.as_ptr())?;
    // SAFETY: the caller's promise; null is `None`.
    Ok(unsafe { std::mem::transmute_copy(&address) })
}
