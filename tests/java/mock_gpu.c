/* An ICD with one GPU, which prints each OpenGL sharing call that reaches it. It runs nothing. With
 * MOCK_VENDOR, it is that vendor's driver for OpenCL 3.0. */
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A GL name of 0 is refused, as by a real driver. */
#define NO_GL_OBJECT 0

typedef struct {
    const cl_icd_dispatch *table;
    const char *name;
    cl_gl_object_type gl_type;
    cl_GLuint gl_name;
    cl_GLint gl_level;
} Object;

static const cl_icd_dispatch table;
static Object platform = {.table = &table, .name = "platform"}, device = {.table = &table, .name = "device"};

static const char *name_of(const void *handle) { return handle ? ((const Object *)handle)->name : "null"; }

static void *make(Object object, cl_int *status) {
    object.table = &table;
    *status = CL_SUCCESS;
    return memcpy(malloc(sizeof object), &object, sizeof object);
}

static cl_int answer(const void *value, size_t length, size_t size, void *out, size_t *length_out) {
    if (out && size < length) return CL_INVALID_VALUE;
    if (out) memcpy(out, value, length);
    if (length_out) *length_out = length;
    return CL_SUCCESS;
}

__attribute__((constructor)) static void print_whole_lines(void) { setvbuf(stdout, NULL, _IOLBF, 0); }

static cl_int platform_ids(cl_uint capacity, cl_platform_id *out, cl_uint *count) {
    if (capacity) *out = (cl_platform_id)&platform;
    if (count) *count = 1;
    return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id self, cl_platform_info name, size_t size, void *out, size_t *length) {
    const char *vendor = getenv("MOCK_VENDOR");
    if (vendor && name == CL_PLATFORM_VENDOR) return answer(vendor, strlen(vendor) + 1, size, out, length);
    const char *text = name == CL_PLATFORM_VERSION      ? (vendor ? "OpenCL 3.0 mock" : "OpenCL 1.2 mock")
                       : name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd cl_khr_gl_sharing cl_khr_gl_event"
                                                        : "mock";
    return answer(text, strlen(text) + 1, size, out, length);
}

static cl_int device_ids(cl_platform_id self, cl_device_type type, cl_uint capacity, cl_device_id *out,
                         cl_uint *count) {
    if (!(type & CL_DEVICE_TYPE_GPU)) return CL_DEVICE_NOT_FOUND;
    if (capacity) *out = (cl_device_id)&device;
    if (count) *count = 1;
    return CL_SUCCESS;
}

static cl_int device_info(cl_device_id self, cl_device_info name, size_t size, void *out, size_t *length) {
    const cl_uint units = 4, mhz = 100;
    if (name == CL_DEVICE_MAX_COMPUTE_UNITS) return answer(&units, sizeof units, size, out, length);
    if (name == CL_DEVICE_MAX_CLOCK_FREQUENCY) return answer(&mhz, sizeof mhz, size, out, length);
    return name == CL_DEVICE_VERSION ? platform_info(NULL, CL_PLATFORM_VERSION, size, out, length) : CL_INVALID_VALUE;
}

static void print_properties(const char *function, const cl_context_properties *list) {
    printf("mock: %s", function);
    for (; *list; list += 2) {
        if (*list == CL_CONTEXT_PLATFORM) printf(" %s", name_of((void *)list[1]));
        else printf(" %lx=%lx", list[0], list[1]);
    }
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *status) {
    print_properties("clCreateContext", properties);
    printf(" %s\n", name_of(devices[0]));
    return make((Object){.name = "context"}, status);
}

static cl_int watch_context(cl_context context, void (*notify)(cl_context, void *), void *data) {
    printf("mock: clSetContextDestructorCallback\n");
    return CL_SUCCESS;
}

static cl_command_queue create_queue(cl_context context, cl_device_id on, cl_command_queue_properties properties,
                                     cl_int *status) {
    return make((Object){.name = "queue"}, status);
}

static cl_int gl_context_info(const cl_context_properties *properties, cl_gl_context_info name, size_t size, void *out,
                              size_t *length) {
    print_properties("clGetGLContextInfoKHR", properties);
    printf(" %x %zu\n", name, size);
    const Object *current = &device;
    return answer(&current, sizeof current, size, out, length);
}

static cl_mem share(Object object, cl_int *status) {
    *status = CL_INVALID_GL_OBJECT;
    return object.gl_name == NO_GL_OBJECT ? NULL : make(object, status);
}

static cl_mem from_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *status) {
    printf("mock: clCreateFromGLBuffer %s %lu %u\n", name_of(context), flags, name);
    return share((Object){.name = "buffer", .gl_type = CL_GL_OBJECT_BUFFER, .gl_name = name}, status);
}

static cl_mem from_renderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *status) {
    printf("mock: clCreateFromGLRenderbuffer %s %lu %u\n", name_of(context), flags, name);
    return share((Object){.name = "renderbuffer", .gl_type = CL_GL_OBJECT_RENDERBUFFER, .gl_name = name}, status);
}

#define FROM_TEXTURE(kind, type)                                                                                  \
    static cl_mem from_##kind(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,           \
                              cl_GLuint name, cl_int *status) {                                                   \
        printf("mock: clCreateFromGL" #kind " %s %lu %x %d %u\n", name_of(context), flags, target, level, name);  \
        return share((Object){.name = #kind, .gl_type = type, .gl_name = name, .gl_level = level}, status);       \
    }
FROM_TEXTURE(Texture, CL_GL_OBJECT_TEXTURE1D)
FROM_TEXTURE(Texture2D, CL_GL_OBJECT_TEXTURE2D)
FROM_TEXTURE(Texture3D, CL_GL_OBJECT_TEXTURE3D)

static cl_event from_sync(cl_context context, cl_GLsync sync, cl_int *status) {
    printf("mock: clCreateEventFromGLsyncKHR %s %p\n", name_of(context), (void *)sync);
    return make((Object){.name = "sync"}, status);
}

static cl_int object_info(cl_mem memory, cl_gl_object_type *type, cl_GLuint *name) {
    printf("mock: clGetGLObjectInfo %s\n", name_of(memory));
    *type = ((Object *)memory)->gl_type;
    *name = ((Object *)memory)->gl_name;
    return CL_SUCCESS;
}

static cl_int texture_info(cl_mem memory, cl_gl_texture_info name, size_t size, void *out, size_t *length) {
    printf("mock: clGetGLTextureInfo %s %x %zu\n", name_of(memory), name, size);
    return answer(&((Object *)memory)->gl_level, sizeof(cl_GLint), size, out, length);
}

#define ENQUEUE(verb)                                                                                             \
    static cl_int verb(cl_command_queue queue, cl_uint count, const cl_mem *objects, cl_uint waits,               \
                       const cl_event *wait_list, cl_event *event) {                                              \
        cl_int status = CL_SUCCESS;                                                                               \
        printf("mock: clEnqueue" #verb "GLObjects %s", name_of(queue));                                           \
        for (cl_uint i = 0; i < count; i++) printf(" %s", name_of(objects[i]));                                   \
        for (cl_uint i = 0; i < waits; i++) printf(" after %s", name_of(wait_list[i]));                           \
        printf("\n");                                                                                             \
        if (event) *event = make((Object){.name = #verb}, &status);                                               \
        return status;                                                                                            \
    }
ENQUEUE(Acquire)
ENQUEUE(Release)

static cl_int release_memory(cl_mem memory) {
    printf("mock: clReleaseMemObject %s\n", name_of(memory));
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name) {
    if (!strcmp(name, "clIcdGetPlatformIDsKHR")) return platform_ids;
    return strcmp(name, "clGetPlatformInfo") ? NULL : platform_info;
}

static const cl_icd_dispatch table = {
    .clGetPlatformInfo = platform_info,
    .clGetDeviceIDs = device_ids,
    .clGetDeviceInfo = device_info,
    .clCreateContext = create_context,
    .clSetContextDestructorCallback = watch_context,
    .clCreateCommandQueue = create_queue,
    .clReleaseMemObject = release_memory,
    .clGetGLContextInfoKHR = gl_context_info,
    .clCreateFromGLBuffer = from_buffer,
    .clCreateFromGLRenderbuffer = from_renderbuffer,
    .clCreateFromGLTexture = from_Texture,
    .clCreateFromGLTexture2D = from_Texture2D,
    .clCreateFromGLTexture3D = from_Texture3D,
    .clCreateEventFromGLsyncKHR = from_sync,
    .clGetGLObjectInfo = object_info,
    .clGetGLTextureInfo = texture_info,
    .clEnqueueAcquireGLObjects = Acquire,
    .clEnqueueReleaseGLObjects = Release,
};
