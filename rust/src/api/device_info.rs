//! What the device says about itself.

#![forbid(unsafe_code)]

use super::device::device_type;
use super::error::Result;
use super::handle::Handle;
use super::info::{Info, UNKNOWN_QUERY};
use super::{clock_rate, platform};
use crate::runtime::{BackingStore, Device, Image};
use crate::sys::host;
use opencl_sys::*;

pub const QUEUE_PROPERTIES: cl_command_queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

const IEEE_754: cl_device_fp_config =
    CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;

pub fn info(device: Handle<Device>, name: cl_device_info) -> Result<Info> {
    let (device, references) = device.inspect(|device, references| Ok((device.clone(), references)))?;
    let is_divisible = super::device::can_be_partitioned(&device);
    Ok(match name {
        CL_DEVICE_TYPE => device_type().into(),
        CL_DEVICE_PLATFORM => Info::handle(platform::get()?)?,
        // Applications save the name, so it says nothing of the machine.
        CL_DEVICE_NAME | CL_DEVICE_VENDOR => Info::text(platform::NAME),
        CL_DEVICE_VENDOR_ID => 0u32.into(),
        CL_DEVICE_PROFILE => Info::text(platform::PROFILE),
        CL_DEVICE_VERSION => Info::text(platform::VERSION),
        CL_DRIVER_VERSION => Info::text(env!("CARGO_PKG_VERSION")),
        CL_DEVICE_OPENCL_C_VERSION => Info::text("OpenCL C 1.2 jocl-rs"),
        CL_DEVICE_EXTENSIONS => Info::text(platform::extensions()),
        CL_DEVICE_BUILT_IN_KERNELS => Info::text(""),
        CL_DEVICE_AVAILABLE
        | CL_DEVICE_COMPILER_AVAILABLE
        | CL_DEVICE_LINKER_AVAILABLE
        | CL_DEVICE_ENDIAN_LITTLE
        | CL_DEVICE_HOST_UNIFIED_MEMORY
        | CL_DEVICE_IMAGE_SUPPORT
        | CL_DEVICE_PREFERRED_INTEROP_USER_SYNC => true.into(),
        CL_DEVICE_ERROR_CORRECTION_SUPPORT => false.into(),

        CL_DEVICE_MAX_COMPUTE_UNITS => (device.compute_units as u32).into(),
        CL_DEVICE_MAX_CLOCK_FREQUENCY => clock_rate::mhz().into(),
        CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS => 3u32.into(),
        CL_DEVICE_MAX_WORK_ITEM_SIZES => Info::words([Device::MAX_GROUP_SIZE; 3]),
        CL_DEVICE_MAX_WORK_GROUP_SIZE => Device::MAX_GROUP_SIZE.into(),
        CL_DEVICE_EXECUTION_CAPABILITIES => CL_EXEC_KERNEL.into(),
        CL_DEVICE_QUEUE_PROPERTIES => QUEUE_PROPERTIES.into(),
        CL_DEVICE_PROFILING_TIMER_RESOLUTION => 1usize.into(),
        CL_DEVICE_PRINTF_BUFFER_SIZE => (1usize << 20).into(),
        CL_DEVICE_MAX_PARAMETER_SIZE => 4096usize.into(),
        CL_DEVICE_SINGLE_FP_CONFIG => (IEEE_754 | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT).into(),
        CL_DEVICE_DOUBLE_FP_CONFIG => IEEE_754.into(),
        CL_DEVICE_HALF_FP_CONFIG => 0u64.into(),

        // Work-items fill the SIMD lanes, so scalar kernels are the best.
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR..=CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE => 1u32.into(),
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF | CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF => 0u32.into(),
        CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR => native_width::<i8>(),
        CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT => native_width::<i16>(),
        CL_DEVICE_NATIVE_VECTOR_WIDTH_INT | CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT => native_width::<i32>(),
        CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG | CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE => native_width::<i64>(),

        CL_DEVICE_ADDRESS_BITS => usize::BITS.into(),
        CL_DEVICE_GLOBAL_MEM_SIZE => host::memory_bytes().into(),
        CL_DEVICE_MAX_MEM_ALLOC_SIZE => host::max_allocation_bytes().into(),
        CL_DEVICE_MEM_BASE_ADDR_ALIGN => (8 * BackingStore::ALIGNMENT as u32).into(),
        CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE => (BackingStore::ALIGNMENT as u32).into(),
        CL_DEVICE_GLOBAL_MEM_CACHE_TYPE => CL_READ_WRITE_CACHE.into(),
        CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE => 64u32.into(),
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE => host::cache_bytes().into(),
        CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE => (4u64 << 20).into(),
        CL_DEVICE_MAX_CONSTANT_ARGS => 64u32.into(),
        CL_DEVICE_LOCAL_MEM_TYPE if device_type() == CL_DEVICE_TYPE_GPU => CL_LOCAL.into(),
        CL_DEVICE_LOCAL_MEM_TYPE => CL_GLOBAL.into(),
        CL_DEVICE_LOCAL_MEM_SIZE => Device::LOCAL_MEMORY_BYTES.into(),

        CL_DEVICE_MAX_READ_IMAGE_ARGS | CL_DEVICE_MAX_WRITE_IMAGE_ARGS => 128u32.into(),
        CL_DEVICE_MAX_SAMPLERS => 32u32.into(),
        CL_DEVICE_IMAGE2D_MAX_WIDTH | CL_DEVICE_IMAGE2D_MAX_HEIGHT => Image::MAX_2D_EXTENT.into(),
        CL_DEVICE_IMAGE3D_MAX_WIDTH..=CL_DEVICE_IMAGE3D_MAX_DEPTH => Image::MAX_3D_EXTENT.into(),
        CL_DEVICE_IMAGE_MAX_ARRAY_SIZE => Image::MAX_LAYERS.into(),
        CL_DEVICE_IMAGE_MAX_BUFFER_SIZE => Image::max_buffer_extent().into(),

        CL_DEVICE_REFERENCE_COUNT => references.into(),
        CL_DEVICE_PARENT_DEVICE => Info::handle(device.parent.as_ref())?,
        CL_DEVICE_PARTITION_TYPE => Info::properties(&device.partition),
        CL_DEVICE_PARTITION_AFFINITY_DOMAIN => 0u64.into(),
        CL_DEVICE_PARTITION_MAX_SUB_DEVICES => if is_divisible { device.compute_units as u32 } else { 0 }.into(),
        CL_DEVICE_PARTITION_PROPERTIES if is_divisible => {
            Info::properties(&[CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS])
        }
        CL_DEVICE_PARTITION_PROPERTIES => Info::properties(&[0]),
        _ => return Err(UNKNOWN_QUERY),
    })
}

/// OpenCL's vectors end at 16 elements.
fn native_width<T>() -> Info {
    (host::vector_bytes() / size_of::<T>() as u32).min(16).into()
}
