//! stage planned
// A kernel's first code has one version, which is quick to compile. It leaves speculation for the autotuner to try.
kernel void k(global int* out, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = 1;
}
// CHECK: candidate: speculation
// CHECK-NOT: speculative version
// CHECK: general version:
