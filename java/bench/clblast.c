// Times the CLBlast routine that its argument names. It replies with seconds per call once the result is checked.
#include "client.h"
#include <clblast_c.h>
#include <math.h>
#include <string.h>
#include <time.h>

#define SAMPLES 5
#define SAMPLE_SECONDS 0.05
#define WARM_UP_SECONDS 1.0

// C = A B, where A is square. With one column, B and C are vectors.
typedef struct {
    size_t side, columns;
    cl_mem a, b, c;
    cl_command_queue queue;
} Product;

static void multiply(Product *p)
{
    if (p->columns == 1) {
        SUCCEED(CLBlastSgemv(CLBlastLayoutRowMajor, CLBlastTransposeNo, p->side, p->side, 1, p->a, 0, p->side,
                             p->b, 0, 1, 0, p->c, 0, 1, &p->queue, NULL));
    } else {
        SUCCEED(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, p->side, p->columns,
                             p->side, 1, p->a, 0, p->side, p->b, 0, p->columns, 0, p->c, 0, p->columns, &p->queue,
                             NULL));
    }
    SUCCEED(clFinish(p->queue));
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static double seconds_per_call(Product *p, double duration)
{
    double start = now();
    int calls = 0;
    for (; calls == 0 || now() - start < duration; calls++) multiply(p);
    return (now() - start) / calls;
}

static float *random_floats(size_t count)
{
    float *values = malloc(count * sizeof *values);
    require(values != NULL, "allocating a matrix");
    for (size_t i = 0; i < count; i++) values[i] = 2 * drand48() - 1;
    return values;
}

static void check(const Product *p, const float *a, const float *b, const float *c)
{
    for (size_t row = 0; row < p->side; row++) {
        double sums[p->columns];
        memset(sums, 0, sizeof sums);
        for (size_t k = 0; k < p->side; k++) {
            for (size_t j = 0; j < p->columns; j++) sums[j] += (double)a[row * p->side + k] * b[k * p->columns + j];
        }
        for (size_t j = 0; j < p->columns; j++) {
            require(fabs(c[row * p->columns + j] - sums[j]) < 1e-3, "checking the result");
        }
    }
}

int main(int argc, char **argv)
{
    require(argc == 2 && (!strcmp(argv[1], "sgemm") || !strcmp(argv[1], "sgemv")), "reading sgemm or sgemv");
    Product p = strcmp(argv[1], "sgemm") ? (Product){.side = 4096, .columns = 1}
                                         : (Product){.side = 1024, .columns = 1024};
    size_t square = p.side * p.side, panel = p.side * p.columns;
    float *a = random_floats(square), *b = random_floats(panel), *c = random_floats(panel);

    cl_context context;
    cl_device_id device;
    p.queue = open_queue(&context, &device);
    p.a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, square * sizeof *a, a, NULL);
    p.b = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, panel * sizeof *b, b, NULL);
    p.c = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, panel * sizeof *c, c, NULL);

    // The first call builds the kernels, and would use up the warm-up.
    multiply(&p);
    seconds_per_call(&p, WARM_UP_SECONDS);
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) samples[i] = seconds_per_call(&p, SAMPLE_SECONDS);

    SUCCEED(clEnqueueReadBuffer(p.queue, p.c, CL_TRUE, 0, panel * sizeof *c, c, 0, NULL, NULL));
    check(&p, a, b, c);
    printf("reply:");
    for (int i = 0; i < SAMPLES; i++) printf(" %g", samples[i]);
    printf("\n");
    return fflush(stdout);
}
