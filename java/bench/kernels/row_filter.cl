// One work-item for each row.
__kernel void row_filter(__global const float *in, __global float *out, int width)
{
    int first = get_global_id(0) * width;
    for (int x = 1; x < width - 1; x++) out[first + x] = (in[first + x - 1] + in[first + x] + in[first + x + 1]) / 3;
}
