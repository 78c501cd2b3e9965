// A small job through the C API, whose start-up time and peak memory the benchmark measures.
// Its argument is the text of kernels/smooth.cl. It replies with its peak resident bytes once the result is checked.
#include "client.h"
#include <math.h>

#define ITEMS 1024

// getrusage would count the memory of the JVM that started this process.
static long peak_resident_bytes(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    char line[256];
    long kilobytes = 0;
    while (status && fgets(line, sizeof line, status) && sscanf(line, "VmHWM: %ld", &kilobytes) != 1) {}
    require(kilobytes > 0, "reading /proc/self/status");
    return kilobytes * 1024;
}

int main(int argc, char **argv)
{
    require(argc == 2, "reading the source from the command line");
    float data[ITEMS];
    for (int i = 0; i < ITEMS; i++) data[i] = 1;

    cl_context context;
    cl_device_id device;
    cl_command_queue queue = open_queue(&context, &device);
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)&argv[1], NULL, NULL);
    SUCCEED(clBuildProgram(program, 1, &device, "-DGAIN=2.0f", NULL, NULL));

    cl_kernel kernel = clCreateKernel(program, "smooth", NULL);
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof data, NULL, NULL);
    SUCCEED(clSetKernelArg(kernel, 0, sizeof in, &in));
    SUCCEED(clSetKernelArg(kernel, 1, sizeof out, &out));
    SUCCEED(clSetKernelArg(kernel, 2, sizeof(cl_int), &(cl_int){ITEMS}));
    SUCCEED(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL));
    SUCCEED(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL));

    require(fabs(data[ITEMS / 2] - 2 * sqrt(1 + 2 * exp(-0.5) + 2 * exp(-2))) < 1e-5, "checking the result");
    printf("reply: %ld\n", peak_resident_bytes());
    return fflush(stdout);
}
