//! stage transformed
// A pointer that goes to the next element walks a row as an index does.
kernel void k(global const float* matrix, global float* sums, int width) {
    int row = get_global_id(0);
    global const float* next = matrix + row * width;
    float sum = 0;
    for (int x = 0; x < width; x++) sum += *next++;
    sums[row] = sum;
}
// CHECK: loop to
// CHECK: [4 x i32] = load global matrix
