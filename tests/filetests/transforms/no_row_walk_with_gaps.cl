//! stage transformed
// The loop skips every other element, so unrolling it would leave nothing to coalesce.
kernel void k(global const float* matrix, global float* sums, int width) {
    int row = get_global_id(0);
    float sum = 0;
    for (int x = 0; x < width; x += 2) sum += matrix[row * width + x];
    sums[row] = sum;
}
// CHECK-NOT: load
// CHECK: [1 x i32] = load global matrix
// CHECK-NOT: load
