//! stage transformed
//! safety sanitize
//! local 64
// After each barrier, the update may race with other accesses than before.
kernel void k(global float* sums, global const int* keys, int n) {
    int key = keys[get_global_id(0)];
    for (int k = 0; k < n; k++) {
        sums[key] += k;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
// CHECK-NOT: i1 = phi
// CHECK: call Probe
