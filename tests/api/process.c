// An application that exits or forks while the library is busy. Usage: process LIBRARY SCENARIO SEED

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <glob.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), _exit(1)))

enum { ITEMS = 1 << 14, PATIENCE_SECONDS = 120, FORKS = 12 };

static const char *ENDLESS = "kernel void k(volatile global int* out) { while (!*out) {} }";
static const char *FILL = "kernel void k(global int* out) { out[get_global_id(0)] = get_global_id(0) * 3; }";
static const char *NOISY = "kernel void k(global int* out) { printf(\".\"); out[-1] = 0; }";

static cl_icd_dispatch *cl;
static cl_platform_id platform;
static cl_device_id device;

typedef struct {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem out;
} Job;

static void print_stack(int signal) {
    void *frames[64];
    dprintf(STDERR_FILENO, "thread %d:\n", gettid());
    backtrace_symbols_fd(frames, backtrace(frames, sizeof frames / sizeof *frames), STDERR_FILENO);
}

// A rare hang may never come again, so it leaves each thread's stack, for `addr2line`.
static void report_hang(int signal) {
    // The report can hang too.
    alarm(PATIENCE_SECONDS);
    dprintf(STDERR_FILENO, "process %d, child of %d, hangs\n", getpid(), getppid());
    glob_t threads;
    CHECK(glob("/proc/self/task/*", 0, NULL, &threads) == 0);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        tgkill(getpid(), atoi(basename(threads.gl_pathv[i])), SIGUSR1);
        usleep(100000);
    }
    _exit(1);
}

static void load(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    CHECK(library);
    cl_int (*list)(cl_uint, cl_platform_id *, cl_uint *) = dlsym(library, "clIcdGetPlatformIDsKHR");
    CHECK(list(1, &platform, NULL) == CL_SUCCESS);
    cl = *(cl_icd_dispatch **)platform;
    CHECK(cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
}

// Builds `source` in a new context.
static Job build(const char *source) {
    Job job = {.context = cl->clCreateContext(NULL, 1, &device, NULL, NULL, NULL)};
    job.queue = cl->clCreateCommandQueue(job.context, device, 0, NULL);
    job.program = cl->clCreateProgramWithSource(job.context, 1, &source, NULL, NULL);
    CHECK(cl->clBuildProgram(job.program, 0, NULL, "", NULL, NULL) == CL_SUCCESS);
    job.kernel = cl->clCreateKernel(job.program, "k", NULL);
    job.out = cl->clCreateBuffer(job.context, 0, ITEMS * sizeof(int), NULL, NULL);
    CHECK(cl->clSetKernelArg(job.kernel, 0, sizeof job.out, &job.out) == CL_SUCCESS);
    return job;
}

// Leaves the launch to the library's own threads.
static void start(Job job, size_t items, cl_event *event) {
    CHECK(cl->clEnqueueNDRangeKernel(job.queue, job.kernel, 1, NULL, &items, NULL, 0, NULL, event) == CL_SUCCESS);
    CHECK(cl->clFlush(job.queue) == CL_SUCCESS);
}

static void release(Job job) {
    CHECK(!cl->clReleaseMemObject(job.out) && !cl->clReleaseKernel(job.kernel) && !cl->clReleaseProgram(job.program));
    CHECK(!cl->clReleaseCommandQueue(job.queue) && !cl->clReleaseContext(job.context));
}

static void post(cl_event event, cl_int status, void *semaphore) { sem_post(semaphore); }

// Needs the compiler, the workers and the callback thread.
static void compute(void) {
    Job job = build(FILL);
    cl_event event;
    sem_t called;
    sem_init(&called, 0, 0);
    start(job, ITEMS, &event);
    CHECK(cl->clSetEventCallback(event, CL_COMPLETE, post, &called) == CL_SUCCESS);
    CHECK(sem_wait(&called) == 0);
    int out[ITEMS];
    CHECK(cl->clEnqueueReadBuffer(job.queue, job.out, CL_TRUE, 0, sizeof out, out, 1, &event, NULL) == CL_SUCCESS);
    for (int i = 0; i < ITEMS; i++)
        CHECK(out[i] == 3 * i);
    CHECK(cl->clReleaseEvent(event) == CL_SUCCESS);
    release(job);
}

static void time_out(void) {
    Job job = build(ENDLESS);
    start(job, 1, NULL);
    CHECK(cl->clFinish(job.queue) == CL_OUT_OF_RESOURCES);
    release(job);
}

// Prints and logs.
static void make_noise(void) {
    Job job = build(NOISY);
    start(job, 1, NULL);
    CHECK(cl->clFinish(job.queue) == CL_SUCCESS);
    release(job);
}

// Keeps the locks of the device, the handles and the logger busy.
static void make_small_calls(void) {
    cl_context context = cl->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    CHECK(cl->clReleaseEvent(cl->clCreateUserEvent(context, NULL)) == CL_SUCCESS);
    CHECK(cl->clReleaseContext(context) == CL_SUCCESS);
    static atomic_int calls;
    if (calls++ % 16 == 0)
        CHECK(cl->clGetDeviceInfo(device, 0, 0, NULL, NULL) == CL_INVALID_VALUE);
}

static void *repeat(void *work) {
    for (;;)
        ((void (*)(void))work)();
    return NULL;
}

static void keep_doing(void (*work)(void)) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, repeat, work) == 0);
}

static void fork_and_wait(int generations) {
    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        compute();
        time_out();
        make_noise();
        if (generations > 1)
            fork_and_wait(generations - 1);
        exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static int is_late_call_wanted;

static void call_late(void) {
    if (is_late_call_wanted) {
        compute();
        puts("computed at exit");
    }
}

__attribute__((destructor)) static void destruct(void) { call_late(); }

int main(int count, char **arguments) {
    CHECK(count == 4);
    const char *scenario = arguments[2];
    srand(atoi(arguments[3]));
    signal(SIGUSR1, print_stack);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = report_hang, .sa_flags = SA_RESETHAND | SA_NODEFER}, NULL);
    alarm(4 * PATIENCE_SECONDS);
    // Before the library is loaded, so that it runs after anything that the library registers.
    atexit(call_late);
    load(arguments[1]);

    if (strcmp(scenario, "fork when idle") == 0) {
        compute();
        time_out();
        fork_and_wait(2);
        compute();
    } else if (strcmp(scenario, "fork with a kernel") == 0) {
        // The library is compiling for these, or is about to.
        Job jobs[] = {build(FILL), build(FILL), build(FILL)};
        pid_t child = fork();
        if (child == 0)
            alarm(PATIENCE_SECONDS);
        for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
            start(jobs[i], ITEMS, NULL);
            CHECK(cl->clFinish(jobs[i].queue) == CL_SUCCESS);
        }
        int status = 0;
        CHECK(child == 0 || (waitpid(child, &status, 0) == child && status == 0));
    } else if (strcmp(scenario, "fork when busy") == 0) {
        void (*works[])(void) = {compute, time_out, make_noise, make_small_calls, make_small_calls};
        for (size_t i = 0; i < sizeof works / sizeof *works; i++)
            keep_doing(works[i]);
        for (int i = 0; i < FORKS; i++) {
            usleep(rand() % 20000);
            fork_and_wait(1);
        }
    } else if (strcmp(scenario, "call at exit") == 0) {
        compute();
        start(build(FILL), ITEMS, NULL);
        is_late_call_wanted = 1;
    } else {
        Job jobs[] = {build(ENDLESS), build(FILL), build(FILL), build(FILL)};
        for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++)
            start(jobs[i], i == 0 ? 1 : ITEMS, NULL);
        keep_doing(compute);
        usleep(rand() % 100000);
        if (strcmp(scenario, "exit") == 0)
            exit(0);
    }
    return 0;
}
