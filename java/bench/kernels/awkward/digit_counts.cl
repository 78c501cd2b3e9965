#define RADIX 16

// The counting pass of a radix sort. Each work-item has a column of local counters, so it needs no atomics.
__kernel void digit_counts(__global const uint *keys, __global int *groupCounts, __local int *counts, int n, int shift)
{
    int lid = get_local_id(0), size = get_local_size(0);
    for (int digit = 0; digit < RADIX; digit++) counts[digit * size + lid] = 0;

    int share = (n + get_global_size(0) - 1) / get_global_size(0);
    int start = get_global_id(0) * share;
    for (int i = start; i < min(start + share, n); i++) counts[((keys[i] >> shift) & (RADIX - 1)) * size + lid]++;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lid < RADIX) {
        for (int other = 1; other < size; other++) counts[lid * size] += counts[lid * size + other];
        groupCounts[get_group_id(0) * RADIX + lid] = counts[lid * size];
    }
}
