/* A program on the ICD loader. Each argument names a step, and the exit status says whether all went as expected. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <string.h>

static cl_platform_id platform;

static cl_device_id device(void) {
    cl_device_id found = NULL;
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &found, NULL);
    return found;
}

static int counts_no_gpu(void) {
    cl_uint count;
    return clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, NULL, &count) == CL_DEVICE_NOT_FOUND;
}

static int partitions_by_one_unit(void) {
    const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_device_id part;
    return clCreateSubDevices(device(), equally, 1, &part, NULL) == CL_SUCCESS;
}

static int runs_a_kernel(void) {
    const char *source = "kernel void k() {}";
    cl_device_id only = device();
    cl_context context = clCreateContext(NULL, 1, &only, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, only, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    return clBuildProgram(program, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS &&
           clEnqueueTask(queue, clCreateKernel(program, "k", NULL), 0, NULL, NULL) == CL_SUCCESS &&
           clFinish(queue) == CL_SUCCESS;
}

int main(int count, char **steps) {
    clGetPlatformIDs(1, &platform, NULL);
    for (int i = 1; i < count; i++) {
        int went_well = !strcmp(steps[i], "count-gpus")  ? counts_no_gpu()
                        : !strcmp(steps[i], "partition") ? partitions_by_one_unit()
                                                         : !strcmp(steps[i], "run") && runs_a_kernel();
        if (!went_well) {
            fprintf(stderr, "%s failed\n", steps[i]);
            return 1;
        }
    }
    return 0;
}
