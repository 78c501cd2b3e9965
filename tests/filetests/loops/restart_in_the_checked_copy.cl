//! stage planned
//! lanes 1
// The lookup's check can't be hoisted. If it fails, the iteration has done nothing yet, and starts again in the checked
// copy. That spares the fast copy a slow path.
kernel void k(global const int* indices, global const int* table, global int* out, int n) {
    for (int k = 0; k < n; k++) out[k] = table[indices[k]];
}
// CHECK: load global table
// CHECK-SAME: fast copy: one place, checked, else to the checked copy
