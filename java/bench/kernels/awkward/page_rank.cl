// One iteration. Most pages have a link or two, and a few have hundreds.
__kernel void page_rank(__global const int *linkStart, __global const int *sources, __global const int *outDegree,
                        __global const float *rank, __global float *next, float damping, int n)
{
    int page = get_global_id(0);
    if (page >= n) return;

    float sum = 0.0f;
    for (int link = linkStart[page]; link < linkStart[page + 1]; link++)
        sum += rank[sources[link]] / outDegree[sources[link]];
    next[page] = 1.0f - damping + damping * sum;
}
