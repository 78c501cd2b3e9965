#define PANEL 64
#define DEPTH 16

// A group of 8x8 stages panels in local memory, and each work-item keeps an 8x8 block of the product in registers.
__kernel __attribute__((reqd_work_group_size(8, 8, 1)))
void gemm_float8(__global const float *a, __global const float *b, __global float *c, int n)
{
    __local float aPanel[PANEL][DEPTH];
    __local float8 bPanel[DEPTH][PANEL / 8];
    int x = get_local_id(0), y = get_local_id(1);
    int top = get_group_id(1) * PANEL, left = get_group_id(0) * PANEL;

    float8 sum[8];
    #pragma unroll
    for (int r = 0; r < 8; r++) sum[r] = 0.0f;

    for (int start = 0; start < n; start += DEPTH) {
        for (int part = 0; part < DEPTH / 8; part++) {
            vstore8(vload8(part, a + (top + 8 * y + x) * n + start), part, aPanel[8 * y + x]);
            bPanel[8 * part + y][x] = vload8(x, b + (start + 8 * part + y) * n + left);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < DEPTH; k++) {
            float8 across = bPanel[k][x];
            #pragma unroll
            for (int r = 0; r < 8; r++) sum[r] = mad((float8)(aPanel[8 * y + r][k]), across, sum[r]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    #pragma unroll
    for (int r = 0; r < 8; r++) vstore8(sum[r], x, c + (top + 8 * y + r) * n + left);
}
