//! stage planned
//! lanes 1
// Starting the iteration again would count it twice.
kernel void k(global const int* indices, global const int* table, global int* out, global int* counts, int n) {
    for (int k = 0; k < n; k++) {
        counts[k]++;
        out[k] = table[indices[k]];
    }
}
// CHECK: store global counts
// CHECK: load global table
// CHECK-SAME: fast copy: one place, checked, else slow path
