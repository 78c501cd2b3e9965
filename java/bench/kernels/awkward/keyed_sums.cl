#define SUM_KEYS 48

#define ADD_FLOAT(space, cell, amount) \
    for (int seen = as_int(*(cell)), was; \
         (was = atomic_cmpxchg((volatile space int *)(cell), seen, as_int(as_float(seen) + (amount)))) != seen;) \
        seen = was

// Sums values by key: first within a group, then across the groups.
__kernel void keyed_sums(__global const int *keys, __global const float *values, __global float *totals, int n)
{
    __local float sums[SUM_KEYS];
    int lid = get_local_id(0);
    if (lid < SUM_KEYS) sums[lid] = 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = get_global_id(0); i < n; i += get_global_size(0)) ADD_FLOAT(__local, &sums[keys[i]], values[i]);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lid < SUM_KEYS) ADD_FLOAT(__global, &totals[lid], sums[lid]);
}
