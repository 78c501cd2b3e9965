typedef struct { int low, high, axis; float gap; } KdSpan;

// The squared distance to the nearest point. The tree is implicit: each span's middle point splits it.
__kernel void kd_nearest(__global const float *points, __global const float *queries, __global float *nearest,
                         int pointCount, int n)
{
    int i = get_global_id(0);
    if (i >= n) return;

    float query[3] = {queries[3 * i], queries[3 * i + 1], queries[3 * i + 2]};
    float best = INFINITY;
    KdSpan pending[32];
    int top = 0;
    pending[top++] = (KdSpan){0, pointCount, 0, 0.0f};
    while (top > 0) {
        KdSpan span = pending[--top];
        if (span.gap >= best) continue;
        while (span.low < span.high) {
            int middle = (span.low + span.high) / 2;
            float3 offset = vload3(middle, points) - (float3)(query[0], query[1], query[2]);
            best = fmin(best, dot(offset, offset));

            float side = query[span.axis] - points[3 * middle + span.axis];
            span.axis = (span.axis + 1) % 3;
            if (side < 0) {
                pending[top++] = (KdSpan){middle + 1, span.high, span.axis, side * side};
                span.high = middle;
            } else {
                pending[top++] = (KdSpan){span.low, middle, span.axis, side * side};
                span.low = middle + 1;
            }
        }
    }
    nearest[i] = best;
}
