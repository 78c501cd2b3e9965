// An implicit diffusion step along each row, by the Thomas algorithm, with its scratch values in global memory.
__kernel void tridiagonal(__global const float *in, __global float *upper, __global float *x, int rows, int n, float r)
{
    int row = get_global_id(0);
    if (row >= rows) return;

    int base = row * n;
    upper[base] = -r / (1 + 2 * r);
    x[base] = in[base] / (1 + 2 * r);
    for (int i = 1; i < n; i++) {
        float pivot = 1 + 2 * r + r * upper[base + i - 1];
        upper[base + i] = -r / pivot;
        x[base + i] = (in[base + i] + r * x[base + i - 1]) / pivot;
    }
    for (int i = n - 2; i >= 0; i--) x[base + i] -= upper[base + i] * x[base + i + 1];
}
