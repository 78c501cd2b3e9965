//! The functions to call on an installed platform.
//!
//! They are always the library's exported ones, so that an ICD loader's layers and its own dispatch take part. But a
//! loader jumps through a driver's table unchecked, so what is missing there is taken out here.

use crate::sys::peek;
use libloading::Library;
use opencl_sys::cl_icd::cl_icd_dispatch;
use std::ffi::CString;
use std::mem::{offset_of, transmute};

const WORD: usize = size_of::<usize>();
const SLOTS: usize = size_of::<cl_icd_dispatch>() / WORD;
/// `CL_ICD2_TAG_KHR`, which a driver of `cl_khr_icd` 2.0 has in the first slot of its table.
const ICD2_TAG: usize = 0x4F50_454E_434C_3331;

/// Each function's name and slot.
macro_rules! slots {
    ($($function:ident)*) => { &[$((stringify!($function), offset_of!(cl_icd_dispatch, $function) / WORD)),*] };
}

/// What the binding also calls on its own account, and can do without.
const UNPROMPTED: &[(&str, usize)] = slots! {
    clFlush clGetCommandQueueInfo clGetContextInfo clGetDeviceInfo clGetEventInfo clGetImageInfo clGetKernelArgInfo
    clGetKernelInfo clGetMemObjectInfo clGetProgramInfo clGetSamplerInfo clSetContextDestructorCallback
    clSetEventCallback clSetMemObjectDestructorCallback clGetEventProfilingInfo
};

/// What is called only when the application asks.
const PROMPTED: &[(&str, usize)] = slots! {
    clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clUnloadPlatformCompiler clGetExtensionFunctionAddress
    clGetExtensionFunctionAddressForPlatform clCreateSubDevices clRetainDevice clReleaseDevice clCreateSubDevicesEXT
    clRetainDeviceEXT clReleaseDeviceEXT

    clCreateContext clCreateContextFromType clRetainContext clReleaseContext clCreateCommandQueue
    clCreateCommandQueueWithProperties clRetainCommandQueue clReleaseCommandQueue clFinish

    clCreateUserEvent clSetUserEventStatus clRetainEvent clReleaseEvent clWaitForEvents clEnqueueMarker
    clEnqueueBarrier clEnqueueWaitForEvents clEnqueueMarkerWithWaitList clEnqueueBarrierWithWaitList

    clCreateBuffer clCreateSubBuffer clCreatePipe clGetPipeInfo clCreateImage clCreateImage2D clCreateImage3D
    clGetSupportedImageFormats clRetainMemObject clReleaseMemObject clCreateSampler clCreateSamplerWithProperties
    clRetainSampler clReleaseSampler

    clEnqueueReadBuffer clEnqueueWriteBuffer clEnqueueCopyBuffer clEnqueueReadBufferRect clEnqueueWriteBufferRect
    clEnqueueCopyBufferRect clEnqueueReadImage clEnqueueWriteImage clEnqueueCopyImage clEnqueueCopyImageToBuffer
    clEnqueueCopyBufferToImage clEnqueueFillBuffer clEnqueueFillImage clEnqueueMapBuffer clEnqueueMapImage
    clEnqueueUnmapMemObject clEnqueueMigrateMemObjects

    clCreateProgramWithSource clCreateProgramWithBinary clCreateProgramWithBuiltInKernels clRetainProgram
    clReleaseProgram clBuildProgram clGetProgramBuildInfo clCreateKernel clCreateKernelsInProgram clRetainKernel
    clReleaseKernel clSetKernelArg clGetKernelWorkGroupInfo clEnqueueNDRangeKernel clEnqueueTask

    clSVMAlloc clSVMFree clEnqueueSVMFree clEnqueueSVMMemcpy clEnqueueSVMMemFill clEnqueueSVMMap clEnqueueSVMUnmap
    clSetKernelArgSVMPointer clSetKernelExecInfo

    clCreateFromGLBuffer clCreateFromGLRenderbuffer clCreateFromGLTexture clCreateFromGLTexture2D
    clCreateFromGLTexture3D clCreateEventFromGLsyncKHR clGetGLObjectInfo clGetGLTextureInfo clGetGLContextInfoKHR
    clEnqueueAcquireGLObjects clEnqueueReleaseGLObjects

    clSetCommandQueueProperty clUnloadCompiler clCompileProgram clLinkProgram clEnqueueNativeKernel
};

/// What all handles of one ICD have in common.
#[derive(Clone, Copy, PartialEq)]
pub struct Vendor {
    /// Tells the driver even if it has several copies of its table.
    get_platform_info: usize,
    /// Where a loader of `cl_khr_icd` 2.0 keeps its own table for the platform, or 0.
    dispatch_data: usize,
}

impl Vendor {
    /// Takes any address.
    pub fn of(handle: usize) -> Option<Vendor> {
        let [table] = peek::words(handle)?;
        let [tag, get_platform_info] = peek::words(table)?;
        let dispatch_data = if tag == ICD2_TAG { peek::words::<2>(handle)?[1] } else { 0 };
        Some(Vendor { get_platform_info, dispatch_data })
    }
}

pub struct Functions {
    pub table: cl_icd_dispatch,
    /// None for an implementation without `cl_khr_icd`, whose handles may look like anything.
    pub vendor: Option<Vendor>,
}

// SAFETY: the table never changes, and OpenCL's functions may be called from any thread.
unsafe impl Sync for Functions {}

impl Functions {
    /// All that the library exports, or offers as an extension.
    pub fn exported_by(library: &'static Library) -> Functions {
        // SAFETY: only the address is taken.
        let export = |name: &str| unsafe { library.get::<usize>(name) }.map_or(0, |address| *address);
        let mut slots = [0; SLOTS];
        for &(name, slot) in UNPROMPTED.iter().chain(PROMPTED) {
            slots[slot] = export(name);
        }
        if let Some(extension) = table_of(slots).clGetExtensionFunctionAddress {
            for &(name, slot) in PROMPTED.iter().filter(|(name, _)| name.ends_with("KHR") || name.ends_with("EXT")) {
                if slots[slot] == 0 {
                    let name = CString::new(name).expect("a name has no NUL");
                    // SAFETY: the function takes any name.
                    slots[slot] = unsafe { extension(name.as_ptr()) } as usize;
                }
            }
        }
        Functions { table: table_of(slots), vendor: None }
    }

    /// Those that a platform with `cl_khr_icd` has, at this version of OpenCL. None if it has no table after all.
    pub fn of_icd(&self, platform: usize, version: (u32, u32)) -> Option<Functions> {
        let (vendor, [table]) = (Vendor::of(platform)?, peek::words(platform)?);
        let mut slots = slots_of(&self.table);
        slots[slots_in(version)..].fill(0);
        if vendor.dispatch_data == 0 {
            // A layer may supply what the driver lacks, so the application gets to try.
            let layered = std::env::var_os("OPENCL_LAYERS").is_some_and(|layers| !layers.is_empty());
            for &(_, slot) in UNPROMPTED.iter().chain(if layered { &[] } else { PROMPTED }) {
                if peek::words(table + slot * WORD).is_none_or(|[function]| function == 0) {
                    slots[slot] = 0;
                }
            }
        }
        Some(Functions { table: table_of(slots), vendor: Some(vendor) })
    }
}

/// For JOCL's tables of addresses. `None` for an empty slot, and for a function that the binding doesn't know.
pub fn address_in(table: &cl_icd_dispatch, name: &str) -> Option<usize> {
    let &(_, slot) = UNPROMPTED.iter().chain(PROMPTED).find(|(known, _)| *known == name)?;
    Some(slots_of(table)[slot]).filter(|&address| address != 0)
}

fn slots_of(table: &cl_icd_dispatch) -> [usize; SLOTS] {
    // SAFETY: a table is a row of pointers.
    unsafe { std::mem::transmute_copy(table) }
}

fn table_of(slots: [usize; SLOTS]) -> cl_icd_dispatch {
    // SAFETY: each slot is 0, which is `None`, or the function of the slot's name.
    unsafe { transmute(slots) }
}

/// The length of a driver's table.
fn slots_in(version: (u32, u32)) -> usize {
    let bytes = match version {
        (3.., _) => offset_of!(cl_icd_dispatch, clSetContextDestructorCallback) + WORD,
        (2, _) => offset_of!(cl_icd_dispatch, clGetKernelSubGroupInfoKHR),
        (1, 2..) => offset_of!(cl_icd_dispatch, clCreateFromGLTexture) + WORD,
        (1, 1) => offset_of!(cl_icd_dispatch, clCreateSubDevices),
        _ => offset_of!(cl_icd_dispatch, clGetGLContextInfoKHR),
    };
    bytes / WORD
}
