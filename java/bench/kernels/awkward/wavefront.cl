#define WAVE 16

// The cheapest path from a tile's corner to each of its cells. A group sweeps the antidiagonals, a row each.
__kernel void wavefront(__global const int *costs, __global int *totals, int width, int stepPenalty)
{
    __local int cost[WAVE][WAVE];
    __local int total[WAVE + 1][WAVE + 1];
    int lid = get_local_id(0);
    int tilesAcross = width / WAVE;
    int corner = get_group_id(0) / tilesAcross * WAVE * width + get_group_id(0) % tilesAcross * WAVE;

    for (int r = 0; r < WAVE; r++) cost[r][lid] = costs[corner + r * width + lid];
    if (lid == 0) total[0][0] = 0;
    total[0][lid + 1] = total[lid + 1][0] = (lid + 1) * stepPenalty;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int diagonal = 0; diagonal < 2 * WAVE - 1; diagonal++) {
        int col = diagonal - lid;
        if (col >= 0 && col < WAVE) {
            int straight = min(total[lid][col + 1], total[lid + 1][col]) + stepPenalty;
            total[lid + 1][col + 1] = min(straight, total[lid][col] + cost[lid][col]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int r = 0; r < WAVE; r++) totals[corner + r * width + lid] = total[r + 1][lid + 1];
}
