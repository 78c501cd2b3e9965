// Each point's squared distance to its nearest centre, and that centre.
__kernel void kmeans(__global const float *points, __global const float *centres, __global int *labels,
                     __global float *distances, int n, int clusters, int features)
{
    int i = get_global_id(0);
    if (i >= n) return;

    float best = FLT_MAX;
    int label = -1;
    for (int c = 0; c < clusters; c++) {
        float sum = 0.0f;
        for (int f = 0; f < features; f++) {
            float d = points[i * features + f] - centres[c * features + f];
            sum += d * d;
        }
        if (sum < best) {
            best = sum;
            label = c;
        }
    }
    labels[i] = label;
    distances[i] = best;
}
