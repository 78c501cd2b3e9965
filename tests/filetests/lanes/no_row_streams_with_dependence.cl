//! stage planned
// Each iteration needs the one before, so only work-items can fill a vector.
kernel void k(global int* matrix, int width) {
    global int* row = matrix + get_global_id(0) * width;
    for (int j = 0, x = 1; j < width; j++) row[j] = x = x * 3 + row[j];
}
// CHECK: as more would take long to compile
