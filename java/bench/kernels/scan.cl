// An inclusive prefix sum within each work-group.
__kernel void scan(__global const int *in, __global int *out, __local int *scratch, int n)
{
    int i = get_global_id(0);
    int lid = get_local_id(0);
    scratch[lid] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int offset = 1; offset < get_local_size(0); offset *= 2) {
        int before = lid >= offset ? scratch[lid - offset] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        scratch[lid] += before;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n) out[i] = scratch[lid];
}
