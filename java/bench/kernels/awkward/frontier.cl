// One level of a breadth-first search. At most levels, few vertices are on the frontier.
__kernel void frontier(__global const int *edgeStart, __global const int *targets, __global int *levels, int level,
                       int n)
{
    int vertex = get_global_id(0);
    if (vertex >= n || levels[vertex] != level) return;

    for (int edge = edgeStart[vertex]; edge < edgeStart[vertex + 1]; edge++) {
        int target = targets[edge];
        if (levels[target] < 0) levels[target] = level + 1;
    }
}
