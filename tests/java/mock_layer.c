/* A layer for the ICD loader, which prints the size of each new buffer. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdio.h>
#include <string.h>

static const cl_icd_dispatch *next;
static cl_icd_dispatch table;

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    fprintf(stderr, "layer: clCreateBuffer %zu\n", size);
    return next->clCreateBuffer(context, flags, size, host, status);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *out, size_t *length) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    if (out) memcpy(out, &version, sizeof version);
    if (length) *length = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint slots, const cl_icd_dispatch *target, cl_uint *own_slots, const cl_icd_dispatch **own) {
    next = target;
    table.clCreateBuffer = create_buffer;
    *own_slots = sizeof table / sizeof(void *);
    *own = &table;
    return CL_SUCCESS;
}
