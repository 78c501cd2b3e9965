//! stage planned
//! lanes 8
// Each lane has a length of its own, so the loop has no fast copy. The processor follows the steps through `near`.
kernel void k(global const float* matrix, global const float* near, global const int* lengths, global float* sums,
              int width) {
    int x = get_global_id(0);
    float sum = 0;
    for (int y = 0; y < lengths[x]; y++) sum += matrix[y * width + x] * near[y * 32 + x];
    sums[x] = sum;
}
// CHECK: load global matrix
// CHECK-SAME: prefetch 256 bytes ahead
// CHECK: load global near
// CHECK-NOT: prefetch
// CHECK: fma
