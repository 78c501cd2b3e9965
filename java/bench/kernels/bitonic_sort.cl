// Sorts each work-group's keys.
__kernel void bitonic_sort(__global const int *in, __global int *out, __local int *keys)
{
    uint lid = get_local_id(0);
    keys[lid] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint size = 2; size <= get_local_size(0); size <<= 1) {
        for (uint stride = size >> 1; stride > 0; stride >>= 1) {
            uint partner = lid ^ stride;
            if (partner > lid) {
                int a = keys[lid], b = keys[partner];
                if ((a > b) == ((lid & size) == 0)) {
                    keys[lid] = b;
                    keys[partner] = a;
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    out[get_global_id(0)] = keys[lid];
}
