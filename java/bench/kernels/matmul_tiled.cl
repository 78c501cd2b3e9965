#define TILE 16

__kernel void matmul_tiled(__global const float *a, __global const float *b, __global float *c, int n)
{
    __local float tileA[TILE][TILE];
    __local float tileB[TILE][TILE];
    int lx = get_local_id(0), ly = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);

    float sum = 0.0f;
    for (int t = 0; t < n; t += TILE) {
        tileA[ly][lx] = row < n && t + lx < n ? a[row * n + t + lx] : 0.0f;
        tileB[ly][lx] = column < n && t + ly < n ? b[(t + ly) * n + column] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) sum += tileA[ly][k] * tileB[k][lx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && column < n) c[row * n + column] = sum;
}
