//! Finding and partitioning devices.

use super::error::{Result, ensure, error};
use super::gpu_hint;
use super::handle::Handle;
use super::info::Listing;
use super::platform;
use super::pointer::In;
use super::version;
use crate::runtime::settings::{self, DeviceType};
use crate::runtime::{Device, Platform};
use opencl_sys::*;
use std::sync::Arc;

pub fn device_type() -> cl_device_type {
    match settings::fixed().device_type {
        DeviceType::Cpu => CL_DEVICE_TYPE_CPU,
        DeviceType::Gpu => CL_DEVICE_TYPE_GPU,
    }
}

/// The root device, if it is of one of the `wanted` types.
pub fn find(wanted: cl_device_type, is_only_counting: bool) -> Result<&'static Arc<Device>> {
    const KNOWN: cl_device_type = (CL_DEVICE_TYPE_CUSTOM << 1) - 1;
    // JOCL passes CL_DEVICE_TYPE_ALL with or without its sign extended.
    let is_valid = wanted & CL_DEVICE_TYPE_ALL == CL_DEVICE_TYPE_ALL || (wanted != 0 && wanted & !KNOWN == 0);
    ensure(is_valid, CL_INVALID_DEVICE_TYPE, "there is no such device type")?;
    if wanted & (device_type() | CL_DEVICE_TYPE_DEFAULT) != 0 {
        gpu_hint::found();
        return Ok(Device::root());
    }
    if wanted & CL_DEVICE_TYPE_GPU != 0 {
        gpu_hint::asked_in_vain(is_only_counting);
    }
    Err(error(CL_DEVICE_NOT_FOUND, "the device is of another type"))
}

pub fn list(platform: Handle<Platform>, wanted: cl_device_type, devices: Listing<cl_device_id>) -> Result {
    platform::check(platform)?;
    devices.ensure_wanted()?;
    devices.count.set(0);
    devices.offer(&[Handle::lend(find(wanted, devices.items.is_null())?)?.raw()])
}

/// The root device has no reference count.
pub fn retain(device: Handle<Device>) -> Result {
    if device.get()?.parent.is_some() { device.retain() } else { Ok(()) }
}

pub fn release(device: Handle<Device>) -> Result {
    if device.get()?.parent.is_some() { device.release() } else { Ok(()) }
}

/// The root device always can, so that a program's partition into all the units works on a machine with one CPU.
pub fn can_be_partitioned(device: &Device) -> bool {
    device.compute_units > 1 || device.parent.is_none()
}

pub fn partition(device: Arc<Device>, properties: In<isize>, sub_devices: Listing<cl_device_id>) -> Result {
    let units = device.compute_units;
    // SAFETY: the list has at least its terminator.
    let (sizes, list) = match unsafe { properties.at(0) }.filter(|_| can_be_partitioned(&device)) {
        Some(CL_DEVICE_PARTITION_EQUALLY) => {
            // SAFETY: a size follows this name.
            let size = unsafe { properties.at(1) }.unwrap_or(0);
            ensure(size > 0, CL_INVALID_VALUE, "a sub-device needs a compute unit")?;
            ensure(size as usize <= units, CL_INVALID_DEVICE_PARTITION_COUNT, "the device has too few compute units")?;
            let is_whole = size as usize == units && version::is_3_0();
            ensure(!is_whole, CL_DEVICE_PARTITION_FAILED, "the only part would be the whole device")?;
            (vec![size; units / size as usize], vec![CL_DEVICE_PARTITION_EQUALLY, size, 0])
        }
        Some(CL_DEVICE_PARTITION_BY_COUNTS) => {
            // SAFETY: counts follow this name until their terminator, where reading ends.
            let listed = (1..).map_while(|index| unsafe { properties.at(index) });
            let sizes: Vec<isize> = listed.take_while(|&size| size != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END).collect();
            // A negative size counts as a huge one.
            let total = sizes.iter().fold(0, |total: usize, &size| total.saturating_add(size as usize));
            ensure((1..=units).contains(&total), CL_INVALID_DEVICE_PARTITION_COUNT, "the counts don't fit the device")?;
            let list =
                [&[CL_DEVICE_PARTITION_BY_COUNTS], &sizes[..], &[CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0]].concat();
            (sizes, list)
        }
        _ => return Err(error(CL_INVALID_VALUE, "the device can't be partitioned in this way")),
    };
    sub_devices.hand_over(sizes.into_iter().map(|size| device.sub_device(size as usize, list.clone())).collect())
}
