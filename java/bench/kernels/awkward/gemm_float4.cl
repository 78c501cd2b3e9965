// Each work-item keeps a 4x4 block of the product in registers.
__kernel void gemm_float4(__global const float4 *a, __global const float4 *b, __global float4 *c, int n)
{
    int col = get_global_id(0), row = 4 * get_global_id(1);
    int pitch = n / 4;
    float4 sum[4] = {(float4)(0.0f), (float4)(0.0f), (float4)(0.0f), (float4)(0.0f)};

    for (int k = 0; k < pitch; k++) {
        float4 b0 = b[(4 * k) * pitch + col], b1 = b[(4 * k + 1) * pitch + col];
        float4 b2 = b[(4 * k + 2) * pitch + col], b3 = b[(4 * k + 3) * pitch + col];
        for (int r = 0; r < 4; r++) {
            float4 part = a[(row + r) * pitch + k];
            sum[r] += part.x * b0 + part.y * b1 + part.z * b2 + part.w * b3;
        }
    }
    for (int r = 0; r < 4; r++) c[(row + r) * pitch + col] = sum[r];
}
