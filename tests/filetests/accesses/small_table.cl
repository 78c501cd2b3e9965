//! stage planned
// The table fits two registers, from which each lane picks its entry.
constant float weights[12] = {1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233};
kernel void k(global const int* kinds, global float* out) {
    out[get_global_id(0)] = weights[kinds[get_global_id(0)]];
}
// CHECK: load global weights$(=.*); permutation of 12 entries, checked, else slow path
