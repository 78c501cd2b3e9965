//! stage planned
// The loop's step is not known, and may be too long for the processor to follow.
kernel void k(global const float* matrix, global float* sums, int width, int height) {
    int x = get_global_id(0);
    float sum = 0;
    for (int y = 0; y < height; y++) sum += matrix[y * width + x];
    sums[x] = sum;
}
// CHECK: load global matrix
// CHECK-SAME: fast copy: contiguous, hoisted, prefetch $(=\d+) iterations ahead
