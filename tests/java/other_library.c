/* The native methods of OtherLibrary: a library that calls OpenCL itself, past JOCL. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define METHOD(result, name, ...) \
    result Java_dev_joclrs_test_OtherLibrary_##name(void *env, void *type, __VA_ARGS__)

METHOD(cl_context, context, cl_device_id device) { return clCreateContext(NULL, 1, &device, NULL, NULL, NULL); }

METHOD(cl_command_queue, queue, cl_context context, cl_device_id device) {
    return clCreateCommandQueue(context, device, 0, NULL);
}

METHOD(cl_mem, buffer, cl_context context, size_t size) { return clCreateBuffer(context, 0, size, NULL, NULL); }

METHOD(cl_event, userEvent, cl_context context) { return clCreateUserEvent(context, NULL); }

METHOD(cl_sampler, sampler, cl_context context) {
    return clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, NULL);
}

METHOD(cl_kernel, kernel, cl_context context) {
    const char *source = "kernel void store(global long *out, long value, sampler_t unused) { *out = value; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "store", NULL);
    clReleaseProgram(program);
    return kernel;
}

/* One compute unit of the device. */
METHOD(cl_device_id, subDevice, cl_device_id device) {
    const cl_device_partition_property one[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
    cl_device_id part = NULL;
    clCreateSubDevices(device, one, 1, &part, NULL);
    return part;
}

METHOD(cl_int, releaseBuffer, cl_mem buffer) { return clReleaseMemObject(buffer); }
