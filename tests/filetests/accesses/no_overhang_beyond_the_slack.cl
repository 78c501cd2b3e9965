//! stage planned
//! local 32
//! lanes 8
// Eight rows of this length are more than the slack behind local memory.
kernel void k(global float* data, local float* a) {
    int row = get_local_id(0);
    if (row < 27) data[row] = a[row * 129];
}
// CHECK: load local a$(=.*); if inside every 516 bytes
