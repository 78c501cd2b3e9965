//! stage planned
//! safety off
// A scalar access and a gather lose their checks. A run keeps its own, since it also reads for its inactive lanes.
kernel void k(global const int* indices, global const int* table, global int* out, int n) {
    int i = get_global_id(0);
    out[i] = table[indices[i]] + table[n];
}
// CHECK: load global indices
// CHECK-SAME: ; contiguous, checked
// CHECK: ; gather by 32-bit index $V, unchecked
// CHECK: ; one place, unchecked
