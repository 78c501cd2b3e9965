//! What the device says about itself.

#![forbid(unsafe_code)]

use super::device::device_type;
use super::error::Result;
use super::handle::Handle;
use super::info::{Info, UNKNOWN_QUERY};
use super::{clock_rate, platform, shared_memory, version};
use crate::abi::SUB_GROUP_ITEMS;
use crate::runtime::{BackingStore, Device, FEATURES, Image};
use crate::sys::host;
use opencl_sys::*;

pub const QUEUE_PROPERTIES: cl_command_queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

const IEEE_754: cl_device_fp_config =
    CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;

const ORDERS_AND_SCOPES: cl_device_atomic_capabilities = CL_DEVICE_ATOMIC_ORDER_RELAXED
    | CL_DEVICE_ATOMIC_ORDER_ACQ_REL
    | CL_DEVICE_ATOMIC_ORDER_SEQ_CST
    | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP
    | CL_DEVICE_ATOMIC_SCOPE_DEVICE
    | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;

const SINGLE_FP_ATOMIC_CAPABILITIES: cl_device_info = 0x4231;
const DOUBLE_FP_ATOMIC_CAPABILITIES: cl_device_info = 0x4232;
const HALF_FP_ATOMIC_CAPABILITIES: cl_device_info = 0x4233;
/// Loads and stores, additions, and minima and maxima: in global memory from bit 0, and in local memory from bit 16.
const FLOAT_ATOMICS: cl_bitfield = 0b111 << 16 | 0b111;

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
        CL_DEVICE_VERSION => version::text(version::of_device()),
        CL_DRIVER_VERSION => Info::text(env!("CARGO_PKG_VERSION")),
        CL_DEVICE_OPENCL_C_VERSION => Info::text("OpenCL C 1.2 jocl-rs"),
        CL_DEVICE_EXTENSIONS => Info::text(version::extensions().join(" ")),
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
        CL_DEVICE_DOUBLE_FP_CONFIG | CL_DEVICE_HALF_FP_CONFIG => IEEE_754.into(),

        // Work-items fill the SIMD lanes, so scalar kernels are the best.
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR..=CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE => 1u32.into(),
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF | CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF => 1u32.into(),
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
        _ => return later_info(name),
    })
}

/// The queries of OpenCL 2.0 to 3.0, and of `cl_ext_float_atomics`.
fn later_info(name: cl_device_info) -> Result<Info> {
    Ok(match name {
        CL_DEVICE_NUMERIC_VERSION => version::numeric(version::of_device()).into(),
        CL_DEVICE_EXTENSIONS_WITH_VERSION => version::extensions_with_versions(),
        // To list 2.0 would promise pipes and enqueueing from a kernel.
        CL_DEVICE_OPENCL_C_ALL_VERSIONS => {
            version::names_with_versions([(1, 0), (1, 1), (1, 2), (3, 0)].map(|number| ("OpenCL C", number)))
        }
        CL_DEVICE_OPENCL_C_FEATURES => version::names_with_versions(FEATURES.iter().map(|&name| (name, (3, 0)))),
        CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED => Info::text("v0000-01-01-00"),
        CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT
        | CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT
        | CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT
        | CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS => true.into(),
        CL_DEVICE_MAX_NUM_SUB_GROUPS => (Device::MAX_GROUP_SIZE as u32 / SUB_GROUP_ITEMS as u32).into(),
        CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => (host::vector_bytes() as usize / size_of::<f32>()).into(),
        CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS => 128u32.into(),
        CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE | CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE => (16usize << 20).into(),
        CL_DEVICE_SVM_CAPABILITIES => shared_memory::CAPABILITIES.into(),
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES => ORDERS_AND_SCOPES.into(),
        CL_DEVICE_ATOMIC_FENCE_CAPABILITIES => (ORDERS_AND_SCOPES | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM).into(),
        SINGLE_FP_ATOMIC_CAPABILITIES | DOUBLE_FP_ATOMIC_CAPABILITIES => FLOAT_ATOMICS.into(),
        // 0 stands for a type's own alignment.
        CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT..=CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT => 0u32.into(),

        // What the device lacks.
        CL_DEVICE_IL_VERSION => Info::text(""),
        CL_DEVICE_ILS_WITH_VERSION | CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION => version::names_with_versions([]),
        CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES | CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES | HALF_FP_ATOMIC_CAPABILITIES => {
            0u64.into()
        }
        CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE..=CL_DEVICE_MAX_ON_DEVICE_EVENTS
        | CL_DEVICE_MAX_PIPE_ARGS..=CL_DEVICE_PIPE_MAX_PACKET_SIZE
        | CL_DEVICE_PIPE_SUPPORT
        | CL_DEVICE_IMAGE_PITCH_ALIGNMENT
        | CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT => 0u32.into(),
        _ => return Err(UNKNOWN_QUERY),
    })
}

/// OpenCL's vectors end at 16 elements.
fn native_width<T>() -> Info {
    (host::vector_bytes() / size_of::<T>() as u32).min(16).into()
}
