// One level of a breadth-first search. At most levels, few vertices are on the frontier.
// Even and odd levels lie in two arrays, so that no launch reads what it writes. UINT_MAX means "not reached".
__kernel void frontier(__global const int *edgeStart, __global const int *targets, __global const uint *levels,
                       __global uint *nextLevels, uint level, int n)
{
    int vertex = get_global_id(0);
    if (vertex >= n || levels[vertex] != level) return;

    for (int edge = edgeStart[vertex]; edge < edgeStart[vertex + 1]; edge++) {
        int target = targets[edge];
        if (levels[target] == UINT_MAX) atomic_min(&nextLevels[target], level + 1);
    }
}
