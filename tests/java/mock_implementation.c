/* An OpenCL library that is no ICD loader. It has contexts and buffers, makes each at the lowest free address, leaves
 * freed ones as they were, and aborts when it is given one.
 *
 * Its handles have no table. With ICD2 defined they have the empty, tagged one of cl_khr_icd 2.0, where only the
 * loader knows the driver's functions. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <stdlib.h>
#include <string.h>

#ifdef ICD2
#define TAG ((void *)0x4F50454E434C3331)
static const cl_icd_dispatch table = {.clGetPlatformIDs = TAG, .clUnloadCompiler = TAG};
#define HEADER .table = &table, .dispatch_data = &table
#define EXTENSIONS "cl_khr_icd"
#else
#define HEADER .table = NULL
#define EXTENSIONS ""
#endif

enum { PLATFORM = 0x51de0001, DEVICE, CONTEXT, BUFFER, CAPACITY = 8 };

typedef struct {
    const void *table, *dispatch_data;
    int kind;
    cl_uint references;
    cl_context context;
    size_t size;
    char unused[128];
} Object;

static Object platform = {HEADER, .kind = PLATFORM}, device = {HEADER, .kind = DEVICE}, pool[CAPACITY];

static void *make(Object object, cl_int *status) {
    Object *place = pool;
    while (place->references) {
        if (++place == pool + CAPACITY) abort();
    }
    *place = object;
    place->references = 1;
    if (status) *status = CL_SUCCESS;
    return place;
}

static Object *live(void *handle, int kind) {
    Object *object = handle;
    if (object->kind != kind) return NULL;
    if (!object->references) abort();
    return object;
}

static cl_int count(void *handle, int kind, int change, cl_int invalid) {
    Object *object = live(handle, kind);
    if (object) object->references += change;
    return object ? CL_SUCCESS : invalid;
}

static cl_int answer(const void *value, size_t length, size_t size, void *out, size_t *length_out) {
    if (out && size < length) return CL_INVALID_VALUE;
    if (out) memcpy(out, value, length);
    if (length_out) *length_out = length;
    return CL_SUCCESS;
}
#define ANSWER(value) answer(&(value), sizeof(value), size, out, length)

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *out, cl_uint *total) {
    if (capacity) *out = (cl_platform_id)&platform;
    if (total) *total = 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id self, cl_platform_info name, size_t size, void *out, size_t *length) {
    return name == CL_PLATFORM_VERSION      ? ANSWER("OpenCL 1.2 mock")
           : name == CL_PLATFORM_EXTENSIONS ? ANSWER(EXTENSIONS)
                                            : ANSWER("implementation");
}

cl_int clGetDeviceIDs(cl_platform_id self, cl_device_type type, cl_uint capacity, cl_device_id *out, cl_uint *total) {
    if (!(type & CL_DEVICE_TYPE_GPU)) return CL_DEVICE_NOT_FOUND;
    if (capacity) *out = (cl_device_id)&device;
    if (total) *total = 1;
    return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id self, cl_device_info name, size_t size, void *out, size_t *length) {
    return name == CL_DEVICE_VERSION ? ANSWER("OpenCL 1.2 mock") : CL_INVALID_VALUE;
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   void (*notify)(const char *, const void *, size_t, void *), void *data,
                                   cl_int *status) {
    return make((Object){HEADER, .kind = CONTEXT}, status);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    return make((Object){HEADER, .kind = BUFFER, .context = context, .size = size}, status);
}

cl_int clRetainMemObject(cl_mem memory) { return count(memory, BUFFER, 1, CL_INVALID_MEM_OBJECT); }

cl_int clReleaseMemObject(cl_mem memory) { return count(memory, BUFFER, -1, CL_INVALID_MEM_OBJECT); }

cl_int clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t size, void *out, size_t *length) {
    const Object *buffer = live(memory, BUFFER);
    return !buffer                          ? CL_INVALID_MEM_OBJECT
           : name == CL_MEM_SIZE            ? ANSWER(buffer->size)
           : name == CL_MEM_REFERENCE_COUNT ? ANSWER(buffer->references)
           : name == CL_MEM_CONTEXT         ? ANSWER(buffer->context)
                                            : CL_INVALID_VALUE;
}
