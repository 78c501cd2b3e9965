//! stage planned
//! cpu znver4
// Each lane of a gather is a load to compile, so more lanes have to earn that time first.
kernel void k(global const int* indices, global const float* table, global float* out) {
    out[get_global_id(0)] = table[indices[get_global_id(0)]];
}
// CHECK: lanes: 16, as more would take long to compile
// CHECK: candidate: lanes 32
