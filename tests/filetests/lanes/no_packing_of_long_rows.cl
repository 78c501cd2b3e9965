//! stage planned
//! global 256 256
//! local 16 4
// These rows fill a vector as they are, and keep their ids evenly spaced.
kernel void k(global float* data) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[get_global_id(1) * 256 + get_global_id(0)] *= 3;
}
// CHECK: geometry: along dimension 0 of a group
