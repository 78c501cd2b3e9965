//! The ICD dispatch table, and the symbols through which the ICD loader finds it.
//!
//! The table points only to unexported functions, since an exported `cl*` name can bind to the loader's own.

use super::entry::{Creates, Enqueues, Lists, Maps, Query, Status, guard_call, refusal};
use super::handle::Handle;
use super::{
    arena, buffer_commands, context, device, device_info, event, image, image_commands, kernel, launch, memory,
    memory_commands, missing_features, platform, program, program_build, queue, sampler, shared_memory,
};
use crate::runtime::{Context, Event, Kernel, Memory, Platform, Program, Queue, Sampler};
use crate::sys::sync::LazyLock;
use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;
use std::ffi::{CStr, c_char, c_void};
use std::ptr;

/// Every entry point of the built-in driver. Those for what the device lacks give `CL_INVALID_OPERATION`.
#[inline]
pub fn dispatch_table() -> &'static cl_icd_dispatch {
    static TABLE: LazyLock<&cl_icd_dispatch> = LazyLock::new(|| {
        let table = Box::leak(Box::new(table()));
        arena::set_dispatch_table(table);
        table
    });
    *TABLE
}

fn table() -> cl_icd_dispatch {
    cl_icd_dispatch {
        clGetPlatformIDs: platform::list.lists(),
        clGetPlatformInfo: platform::info.query(),
        clUnloadCompiler: platform::unload_compiler.status(),
        clUnloadPlatformCompiler: platform::unload_platform_compiler.status(),
        clGetExtensionFunctionAddress: Some(extension_function),
        clGetExtensionFunctionAddressForPlatform: Some(platform_extension_function),

        clGetDeviceIDs: device::list.lists(),
        clGetDeviceInfo: device_info::info.query(),
        clCreateSubDevices: device::partition.lists(),
        clRetainDevice: device::retain.status(),
        clReleaseDevice: device::release.status(),

        clCreateContext: context::create.creates(),
        clCreateContextFromType: context::create_from_type.creates(),
        clRetainContext: Handle::<Context>::retain.status(),
        clReleaseContext: Handle::<Context>::release.status(),
        clGetContextInfo: context::info.query(),
        clSetContextDestructorCallback: context::on_destruction.status(),

        clCreateCommandQueue: queue::create.creates(),
        clCreateCommandQueueWithProperties: queue::create_with_properties.creates(),
        clRetainCommandQueue: Handle::<Queue>::retain.status(),
        clReleaseCommandQueue: Handle::<Queue>::release.status(),
        clGetCommandQueueInfo: queue::info.query(),
        clSetCommandQueueProperty: queue::set_property.status(),
        clFlush: queue::flush.status(),
        clFinish: queue::finish.status(),
        clEnqueueMarkerWithWaitList: queue::marker.enqueues(),
        clEnqueueBarrierWithWaitList: queue::barrier.enqueues(),
        clEnqueueMarker: queue::marker_1_1.status(),
        clEnqueueBarrier: queue::barrier_1_1.status(),
        clEnqueueWaitForEvents: queue::wait_for_events_1_1.status(),

        clCreateBuffer: memory::create_buffer.creates(),
        clCreateBufferWithProperties: memory::create_buffer_with_properties.creates(),
        clCreateSubBuffer: memory::create_sub_buffer.creates(),
        clRetainMemObject: Handle::<Memory>::retain.status(),
        clReleaseMemObject: Handle::<Memory>::release.status(),
        clGetMemObjectInfo: memory::info.query(),
        clSetMemObjectDestructorCallback: memory::on_destruction.status(),
        clEnqueueUnmapMemObject: memory_commands::unmap.enqueues(),
        clEnqueueMigrateMemObjects: memory_commands::migrate.enqueues(),
        clEnqueueReadBuffer: buffer_commands::read.enqueues(),
        clEnqueueWriteBuffer: buffer_commands::write.enqueues(),
        clEnqueueCopyBuffer: buffer_commands::copy.enqueues(),
        clEnqueueFillBuffer: buffer_commands::fill.enqueues(),
        clEnqueueMapBuffer: buffer_commands::map.maps(),
        clEnqueueReadBufferRect: buffer_commands::read_rect.enqueues(),
        clEnqueueWriteBufferRect: buffer_commands::write_rect.enqueues(),
        clEnqueueCopyBufferRect: buffer_commands::copy_rect.enqueues(),

        clSVMAlloc: Some(svm_alloc),
        clSVMFree: Some(svm_free),
        clEnqueueSVMFree: shared_memory::enqueue_free.enqueues(),
        clEnqueueSVMMemcpy: shared_memory::copy.enqueues(),
        clEnqueueSVMMemFill: shared_memory::fill.enqueues(),
        clEnqueueSVMMap: shared_memory::map.enqueues(),
        clEnqueueSVMUnmap: shared_memory::unmap.enqueues(),
        clEnqueueSVMMigrateMem: shared_memory::migrate.enqueues(),

        clCreateImage: image::create.creates(),
        clCreateImageWithProperties: image::create_with_properties.creates(),
        clCreateImage2D: image::create_2d.creates(),
        clCreateImage3D: image::create_3d.creates(),
        clGetSupportedImageFormats: image::list_formats.lists(),
        clGetImageInfo: image::info.query(),
        clEnqueueReadImage: image_commands::read.enqueues(),
        clEnqueueWriteImage: image_commands::write.enqueues(),
        clEnqueueCopyImage: image_commands::copy.enqueues(),
        clEnqueueCopyImageToBuffer: image_commands::copy_to_buffer.enqueues(),
        clEnqueueCopyBufferToImage: image_commands::copy_from_buffer.enqueues(),
        clEnqueueFillImage: image_commands::fill.enqueues(),
        clEnqueueMapImage: image_commands::map.maps(),

        clCreateSampler: sampler::create.creates(),
        clCreateSamplerWithProperties: sampler::create_with_properties.creates(),
        clRetainSampler: Handle::<Sampler>::retain.status(),
        clReleaseSampler: Handle::<Sampler>::release.status(),
        clGetSamplerInfo: sampler::info.query(),

        clCreateProgramWithSource: program::create_with_source.creates(),
        clCreateProgramWithBinary: program::create_with_binary.creates(),
        clCreateProgramWithBuiltInKernels: program::create_with_built_in_kernels.creates(),
        clRetainProgram: Handle::<Program>::retain.status(),
        clReleaseProgram: Handle::<Program>::release.status(),
        clGetProgramInfo: program::info.query(),
        clGetProgramBuildInfo: program::build_info.query(),
        clBuildProgram: program_build::build.status(),
        clCompileProgram: program_build::compile.status(),
        clLinkProgram: program_build::link.creates(),

        clCreateKernel: kernel::create.creates(),
        clCreateKernelsInProgram: kernel::create_all.lists(),
        clCloneKernel: kernel::copy.creates(),
        clRetainKernel: Handle::<Kernel>::retain.status(),
        clReleaseKernel: Handle::<Kernel>::release.status(),
        clSetKernelArg: kernel::set_argument.status(),
        clSetKernelArgSVMPointer: kernel::set_shared_pointer.status(),
        clSetKernelExecInfo: kernel::set_execution_info.status(),
        clGetKernelInfo: kernel::info.query(),
        clGetKernelWorkGroupInfo: kernel::work_group_info.query(),
        clGetKernelSubGroupInfo: kernel::sub_group_info.status(),
        clGetKernelSubGroupInfoKHR: kernel::sub_group_info.status(),
        clGetKernelArgInfo: kernel::argument_info.query(),
        clEnqueueNDRangeKernel: launch::nd_range.enqueues(),
        clEnqueueTask: launch::task.enqueues(),

        clCreateUserEvent: event::create_user.creates(),
        clSetUserEventStatus: event::set_user_status.status(),
        clRetainEvent: Handle::<Event>::retain.status(),
        clReleaseEvent: event::release.status(),
        clWaitForEvents: event::wait.status(),
        clGetEventInfo: event::info.query(),
        clGetEventProfilingInfo: event::profiling_info.query(),
        clSetEventCallback: event::set_callback.status(),

        // Optional features and extensions that the device lacks.
        clEnqueueNativeKernel: refusal(),
        clCreateFromGLBuffer: refusal(),
        clCreateFromGLTexture2D: refusal(),
        clCreateFromGLTexture3D: refusal(),
        clCreateFromGLRenderbuffer: refusal(),
        clGetGLObjectInfo: refusal(),
        clGetGLTextureInfo: refusal(),
        clEnqueueAcquireGLObjects: refusal(),
        clEnqueueReleaseGLObjects: refusal(),
        clGetGLContextInfoKHR: refusal(),
        clGetDeviceIDsFromD3D10KHR: refusal(),
        clCreateFromD3D10BufferKHR: refusal(),
        clCreateFromD3D10Texture2DKHR: refusal(),
        clCreateFromD3D10Texture3DKHR: refusal(),
        clEnqueueAcquireD3D10ObjectsKHR: refusal(),
        clEnqueueReleaseD3D10ObjectsKHR: refusal(),
        clCreateSubDevicesEXT: refusal(),
        clRetainDeviceEXT: refusal(),
        clReleaseDeviceEXT: refusal(),
        clCreateEventFromGLsyncKHR: refusal(),
        clCreateFromGLTexture: refusal(),
        clGetDeviceIDsFromD3D11KHR: refusal(),
        clCreateFromD3D11BufferKHR: refusal(),
        clCreateFromD3D11Texture2DKHR: refusal(),
        clCreateFromD3D11Texture3DKHR: refusal(),
        clCreateFromDX9MediaSurfaceKHR: refusal(),
        clEnqueueAcquireD3D11ObjectsKHR: refusal(),
        clEnqueueReleaseD3D11ObjectsKHR: refusal(),
        clGetDeviceIDsFromDX9MediaAdapterKHR: refusal(),
        clEnqueueAcquireDX9MediaSurfacesKHR: refusal(),
        clEnqueueReleaseDX9MediaSurfacesKHR: refusal(),
        clCreateFromEGLImageKHR: refusal(),
        clEnqueueAcquireEGLObjectsKHR: refusal(),
        clEnqueueReleaseEGLObjectsKHR: refusal(),
        clCreateEventFromEGLSyncKHR: refusal(),
        clCreatePipe: missing_features::create_pipe.creates(),
        clGetPipeInfo: missing_features::pipe_info.query(),
        clCreateProgramWithIL: missing_features::create_program_with_il.creates(),
        clGetDeviceAndHostTimer: refusal(),
        clGetHostTimer: refusal(),
        clSetDefaultDeviceCommandQueue: refusal(),
        clSetProgramReleaseCallback: refusal(),
        clSetProgramSpecializationConstant: refusal(),
        clGetKernelSuggestedLocalWorkSize: 0,
    }
}

// These two have no error code, so only the log says why one has failed.
extern "C" fn svm_alloc(context: cl_context, flags: cl_svm_mem_flags, size: usize, alignment: cl_uint) -> *mut c_void {
    guard_call(shared_memory::allocate, |allocate| allocate(Handle::new(context).get()?, flags, size, alignment))
        .unwrap_or(0) as _
}

extern "C" fn svm_free(context: cl_context, pointer: *mut c_void) {
    let _ = guard_call(shared_memory::free, |free| free(Handle::new(context).get()?, pointer as usize));
}

unsafe extern "C" fn extension_function(name: *const c_char) -> *mut c_void {
    // SAFETY: OpenCL's caller passes a C string.
    match (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_bytes()) {
        Some(b"clIcdGetPlatformIDsKHR") => dispatch_table().clGetPlatformIDs.map_or(ptr::null_mut(), |list| list as _),
        Some(b"clGetKernelSubGroupInfoKHR") => {
            dispatch_table().clGetKernelSubGroupInfoKHR.map_or(ptr::null_mut(), |query| query as _)
        }
        _ => ptr::null_mut(),
    }
}

unsafe extern "C" fn platform_extension_function(platform: cl_platform_id, name: *const c_char) -> *mut c_void {
    let is_ours = Handle::<Platform>::new(platform).get().is_ok();
    // SAFETY: the caller's own argument.
    if is_ours { unsafe { extension_function(name) } } else { ptr::null_mut() }
}

#[unsafe(export_name = "clGetExtensionFunctionAddress")]
unsafe extern "C" fn exported_extension_function(name: *const c_char) -> *mut c_void {
    // SAFETY: the caller's own argument.
    unsafe { extension_function(name) }
}

#[unsafe(export_name = "clIcdGetPlatformIDsKHR")]
unsafe extern "C" fn exported_platform_list(
    room: cl_uint,
    platforms: *mut cl_platform_id,
    count: *mut cl_uint,
) -> cl_int {
    // SAFETY: the caller's own arguments.
    dispatch_table().clGetPlatformIDs.map_or(CL_INVALID_OPERATION, |list| unsafe { list(room, platforms, count) })
}

#[unsafe(export_name = "clGetPlatformInfo")]
unsafe extern "C" fn exported_platform_info(
    platform: cl_platform_id,
    name: cl_platform_info,
    room: usize,
    value: *mut c_void,
    size: *mut usize,
) -> cl_int {
    let query = dispatch_table().clGetPlatformInfo;
    // SAFETY: the caller's own arguments.
    query.map_or(CL_INVALID_OPERATION, |query| unsafe { query(platform, name, room, value, size) })
}
