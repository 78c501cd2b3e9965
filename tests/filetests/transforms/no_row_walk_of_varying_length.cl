//! stage transformed
// Lanes leave this loop at different times. Unrolled, they would also have different rests to run.
kernel void k(global const float* matrix, global float* sums, int width) {
    int row = get_global_id(0);
    float sum = 0;
    for (int x = 0; x < row; x++) sum += matrix[row * width + x];
    sums[row] = sum;
}
// CHECK-NOT: load
// CHECK: [1 x i32] = load global matrix
// CHECK-NOT: load
