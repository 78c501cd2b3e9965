//! stage planned
//! cpu x86-64
// SSE has no masked store, and blending would undo what other threads write to the inactive lanes' elements.
kernel void k(global int* words, int n) {
    int i = get_global_id(0);
    if (i < n) words[i] = 1;
}
// CHECK: store global words
// CHECK-SAME: ; contiguous, a loop unless full
