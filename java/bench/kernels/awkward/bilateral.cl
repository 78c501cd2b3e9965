// An edge-preserving blur, on a one-dimensional range.
__kernel void bilateral(__global const float *in, __global float *out, int width, int height, int radius,
                        float spaceSigma, float valueSigma)
{
    int id = get_global_id(0);
    if (id >= width * height) return;

    int x = id % width, y = id / width;
    float sum = 0.0f, total = 0.0f;
    for (int v = max(y - radius, 0); v <= min(y + radius, height - 1); v++) {
        for (int u = max(x - radius, 0); u <= min(x + radius, width - 1); u++) {
            float value = in[v * width + u];
            float step = (value - in[id]) / valueSigma;
            float weight = exp(-((u - x) * (u - x) + (v - y) * (v - y)) / (2 * spaceSigma * spaceSigma))
                * exp(-step * step / 2);
            sum += weight * value;
            total += weight;
        }
    }
    out[id] = sum / total;
}
