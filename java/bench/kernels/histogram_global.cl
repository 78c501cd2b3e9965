__kernel void histogram_global(__global const float *values, __global int *histogram, int bins, int n)
{
    int i = get_global_id(0);
    if (i >= n) return;
    atomic_inc(&histogram[min((int)(values[i] * bins), bins - 1)]);
}
