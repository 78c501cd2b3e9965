//! stage planned
//! global 1024 1024
// The kernel takes its row from dimension 0, so neighbours in memory are neighbours along dimension 1.
kernel void k(global float* matrix, int width) {
    matrix[get_global_id(0) * width + get_global_id(1)] *= 3;
}
// CHECK: geometry: along dimension 1 of the range
// CHECK: global_id 1 $(= *); stride 1
