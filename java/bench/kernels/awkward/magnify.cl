float pixel_or_edge(__global const float *image, float x, float y, int width, int height)
{
    return image[clamp((int)floor(y), 0, height - 1) * width + clamp((int)floor(x), 0, width - 1)];
}

// Enlarges a picture by weighting the source pixels around each position by their distance.
__kernel void magnify(__global const float *in, __global float *out, int width, int height, int zoom, float reach)
{
    int id = get_global_id(0);
    int outWidth = width * zoom;
    if (id >= outWidth * height * zoom) return;

    float x = (id % outWidth + 0.5f) / zoom, y = (id / outWidth + 0.5f) / zoom;
    float sum = 0.0f, total = 0.0f;
    for (int j = -(int)reach; j <= (int)reach; j++) {
        float v = floor(y) + j + 0.5f;
        for (int i = -(int)reach; i <= (int)reach; i++) {
            float u = floor(x) + i + 0.5f;
            float distance = sqrt((u - x) * (u - x) + (v - y) * (v - y));
            if (distance < reach) {
                float weight = exp(-distance) * (1 - distance / reach);
                sum += weight * pixel_or_edge(in, u, v, width, height);
                total += weight;
            }
        }
    }
    out[id] = sum / total;
}
