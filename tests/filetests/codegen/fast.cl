//! stage generated
//! lanes 1
// x
kernel void k(global const int* indices, global const int* table, global int* out, int n) {
    for (int k = 0; k < n; k++) out[k] = table[indices[k]];
}
// CHECK: define
