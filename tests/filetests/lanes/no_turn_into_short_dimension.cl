//! stage planned
//! global 1024 4
// Dimension 1 has the neighbours in memory, but too few work-items to fill a vector.
kernel void k(global float* matrix, int width) {
    matrix[get_global_id(0) * width + get_global_id(1)] *= 3;
}
// CHECK: geometry: along dimension 0 of the range
