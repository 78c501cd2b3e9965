//! stage transformed
// Each lane walks along a row of its own. The loop is unrolled, so that four gathers become one wide load for each
// lane. A second loop runs the rest.
kernel void k(global const float* matrix, global float* sums, int width) {
    int row = get_global_id(0);
    float sum = 0;
    for (int x = 0; x < width; x++) sum += matrix[row * width + x];
    sums[row] = sum;
}
// CHECK: loop to
// CHECK: [4 x i32] = load global matrix
// CHECK: loop to
// CHECK: [1 x i32] = load global matrix
