__kernel void convolution(__global const float *in, __constant float *weights, __global float *out,
                          int width, int height, int radius)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height) return;

    float sum = 0.0f;
    int w = 0;
    for (int j = -radius; j <= radius; j++) {
        for (int i = -radius; i <= radius; i++) {
            sum += weights[w++] * in[clamp(y + j, 0, height - 1) * width + clamp(x + i, 0, width - 1)];
        }
    }
    out[y * width + x] = sum;
}
