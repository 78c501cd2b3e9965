// Moves each spot to the centre of the brightness around it, under a Gaussian mask.
__kernel void spot_centres(__global const float *image, __global const float *spots, __global float *centres,
                           int width, float sigma, int n)
{
    int i = get_global_id(0);
    if (i >= n) return;

    float x = spots[2 * i], y = spots[2 * i + 1];
    float sumX = 0.0f, sumY = 0.0f, total = 0.0f;
    for (int v = (int)(y - 2 * sigma); v <= (int)(y + 2 * sigma); v++) {
        for (int u = (int)(x - 2 * sigma); u <= (int)(x + 2 * sigma); u++) {
            float dx = (u - x) / sigma, dy = (v - y) / sigma;
            float weight = image[v * width + u] * exp(-0.5f * (dx * dx + dy * dy));
            sumX += weight * (u - x);
            sumY += weight * (v - y);
            total += weight;
        }
    }
    centres[2 * i] = x + sumX / total;
    centres[2 * i + 1] = y + sumY / total;
}
