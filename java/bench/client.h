// What the benchmark's C programs share. They end at the first step that fails.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static void require(int condition, const char *step)
{
    if (!condition) {
        fprintf(stderr, "%s failed\n", step);
        exit(1);
    }
}

// OpenCL and CLBlast both give 0 for success.
#define SUCCEED(call) require((call) == 0, #call)

// A failed creation gives a null handle, which the next checked call refuses.
static cl_command_queue open_queue(cl_context *context, cl_device_id *device)
{
    cl_platform_id platform;
    SUCCEED(clGetPlatformIDs(1, &platform, NULL));
    SUCCEED(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, device, NULL));
    *context = clCreateContext(NULL, 1, device, NULL, NULL, NULL);
    return clCreateCommandQueue(*context, *device, 0, NULL);
}
