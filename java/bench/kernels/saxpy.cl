__kernel void saxpy(__global const float *x, __global const float *y, __global float *out, float a, int n)
{
    int i = get_global_id(0);
    if (i >= n) return;
    out[i] = a * x[i] + y[i];
}
