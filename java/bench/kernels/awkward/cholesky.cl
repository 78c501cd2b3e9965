// A group factors one small matrix in local memory. Fewer of its work-items have work at each step.
__kernel void cholesky(__global const float *matrices, __global float *factors, __local float *a, int n)
{
    int row = get_local_id(0);
    int base = get_group_id(0) * n * n;
    for (int i = row; i < n * n; i += get_local_size(0)) a[i] = matrices[base + i];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int k = 0; k < n; k++) {
        if (row == k) a[k * n + k] = sqrt(a[k * n + k]);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (row > k && row < n) a[row * n + k] /= a[k * n + k];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (row > k && row < n)
            for (int col = k + 1; col <= row; col++) a[row * n + col] -= a[row * n + k] * a[col * n + k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int i = row; i < n * n; i += get_local_size(0)) factors[base + i] = i % n <= i / n ? a[i] : 0.0f;
}
