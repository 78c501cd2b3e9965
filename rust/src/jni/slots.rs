//! A function table's slots by their names, for JOCL's tables of addresses.

use opencl_sys::cl_icd::cl_icd_dispatch;

/// `None` for an empty slot, and for a function that has no slot or that JOCL doesn't know.
pub fn address(table: &cl_icd_dispatch, name: &str) -> Option<usize> {
    macro_rules! find_among {
        ($($slot:ident)*) => {
            match name {
                $(stringify!($slot) => table.$slot.map(|function| function as usize),)*
                _ => None,
            }
        };
    }
    find_among! {
        clBuildProgram clCompileProgram clCreateBuffer clCreateCommandQueue clCreateCommandQueueWithProperties
        clCreateContext clCreateContextFromType clCreateEventFromGLsyncKHR clCreateFromGLBuffer
        clCreateFromGLRenderbuffer clCreateFromGLTexture clCreateFromGLTexture2D clCreateFromGLTexture3D clCreateImage
        clCreateImage2D clCreateImage3D clCreateKernel clCreateKernelsInProgram clCreatePipe clCreateProgramWithBinary
        clCreateProgramWithBuiltInKernels clCreateProgramWithSource clCreateSampler clCreateSamplerWithProperties
        clCreateSubBuffer clCreateSubDevices clCreateSubDevicesEXT clCreateUserEvent clEnqueueAcquireGLObjects
        clEnqueueBarrier clEnqueueBarrierWithWaitList clEnqueueCopyBuffer clEnqueueCopyBufferRect
        clEnqueueCopyBufferToImage clEnqueueCopyImage clEnqueueCopyImageToBuffer clEnqueueFillBuffer clEnqueueFillImage
        clEnqueueMapBuffer clEnqueueMapImage clEnqueueMarker clEnqueueMarkerWithWaitList clEnqueueMigrateMemObjects
        clEnqueueNDRangeKernel clEnqueueNativeKernel clEnqueueReadBuffer clEnqueueReadBufferRect clEnqueueReadImage
        clEnqueueReleaseGLObjects clEnqueueSVMFree clEnqueueSVMMap clEnqueueSVMMemFill clEnqueueSVMMemcpy
        clEnqueueSVMUnmap clEnqueueTask clEnqueueUnmapMemObject clEnqueueWaitForEvents clEnqueueWriteBuffer
        clEnqueueWriteBufferRect clEnqueueWriteImage clFinish clFlush clGetCommandQueueInfo clGetContextInfo
        clGetDeviceIDs clGetDeviceInfo clGetEventInfo clGetEventProfilingInfo clGetExtensionFunctionAddress
        clGetExtensionFunctionAddressForPlatform clGetGLContextInfoKHR clGetGLObjectInfo clGetGLTextureInfo
        clGetImageInfo clGetKernelArgInfo clGetKernelInfo clGetKernelWorkGroupInfo clGetMemObjectInfo clGetPipeInfo
        clGetPlatformIDs clGetPlatformInfo clGetProgramBuildInfo clGetProgramInfo clGetSamplerInfo
        clGetSupportedImageFormats clLinkProgram clReleaseCommandQueue clReleaseContext clReleaseDevice
        clReleaseDeviceEXT clReleaseEvent clReleaseKernel clReleaseMemObject clReleaseProgram clReleaseSampler
        clRetainCommandQueue clRetainContext clRetainDevice clRetainDeviceEXT clRetainEvent clRetainKernel
        clRetainMemObject clRetainProgram clRetainSampler clSVMAlloc clSVMFree clSetEventCallback clSetKernelArg
        clSetKernelArgSVMPointer clSetKernelExecInfo clSetMemObjectDestructorCallback clSetUserEventStatus
        clUnloadCompiler clUnloadPlatformCompiler clWaitForEvents
    }
}
