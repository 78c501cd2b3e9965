#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

__kernel void one_address(__global const long *keys, volatile __global long *least, int n)
{
    int i = get_global_id(0);
    if (i < n) atom_min(least, keys[i]);
}

__kernel void scattered(__global const long *keys, __global const int *cells, volatile __global long *least, int n)
{
    int i = get_global_id(0);
    if (i < n) atom_min(&least[cells[i]], keys[i]);
}

// Records which work-items lowered their cell, as a shortest-path search does for its next frontier.
__kernel void result_used(__global const long *keys, __global const int *cells, volatile __global long *least,
                          __global int *lowered, int n)
{
    int i = get_global_id(0);
    if (i < n) lowered[i] = atom_min(&least[cells[i]], keys[i]) > keys[i];
}

__kernel void in_local_memory(__global const long *keys, __global long *leastOfGroup, int n)
{
    volatile __local long least;
    if (get_local_id(0) == 0) least = LONG_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);

    int i = get_global_id(0);
    if (i < n) atom_min(&least, keys[i]);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (get_local_id(0) == 0) leastOfGroup[get_group_id(0)] = least;
}

// One round of a shortest-path search.
__kernel void along_edges(__global const int *firstEdge, __global const int *targets, __global const int *weights,
                          __global const long *distances, volatile __global long *least, int nodes)
{
    int node = get_global_id(0);
    if (node >= nodes) return;

    for (int edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
        atom_min(&least[targets[edge]], distances[node] + weights[edge]);
    }
}
