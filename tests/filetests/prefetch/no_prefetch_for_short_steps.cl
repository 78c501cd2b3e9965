//! stage planned
// The processor follows steps of one cache line by itself.
kernel void k(global const float* matrix, global float* sums, int height) {
    int x = get_global_id(0);
    float sum = 0;
    for (int y = 0; y < height; y++) sum += matrix[y * 16 + x];
    sums[x] = sum;
}
// CHECK: load global matrix
// CHECK-SAME: fast copy: contiguous, hoisted;
// CHECK-NOT: prefetch
// CHECK: store global sums
