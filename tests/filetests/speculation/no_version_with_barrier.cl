//! stage planned
//! speculation always
// A vector that has waited at a barrier can't start again, so a kernel with one has only its general version.
kernel void k(global int* out, int n) {
    int i = get_global_id(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (i < n) out[i] = 1;
}
// CHECK-NOT: speculat$()
// CHECK: general version:
