__kernel void blend_float16(__global const float16 *a, __global const float16 *b, __global float16 *out, float weight,
                            int n)
{
    int i = get_global_id(0);
    if (i < n) out[i] = fmax(a[i] + weight * (b[i] - a[i]), 0.0f);
}
