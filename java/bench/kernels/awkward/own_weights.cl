#define MAX_TAPS 65

// A Gaussian filter whose work-items all work out the same weights for themselves.
__kernel void own_weights(__global const float *in, __global float *out, float sigma, int radius, int n)
{
    int i = get_global_id(0);
    if (i >= n) return;

    float weights[MAX_TAPS];
    float total = 0.0f;
    for (int k = -radius; k <= radius; k++) {
        weights[k + radius] = exp(-(k * k) / (2 * sigma * sigma));
        total += weights[k + radius];
    }
    for (int k = 0; k <= 2 * radius; k++) weights[k] /= total;

    float sum = 0.0f;
    for (int k = -radius; k <= radius; k++) sum += weights[k + radius] * in[clamp(i + k, 0, n - 1)];
    out[i] = sum;
}
