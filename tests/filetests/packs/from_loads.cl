//! stage planned
// No vector is stored, so the packs grow down from the load, into the loop's phis.
kernel void k(global const float8* rows, global float* out, int n) {
    int i = get_global_id(0);
    float8 sum = 0;
    for (int k = 0; k < n; k++) sum += rows[k * n + i];
    out[i] = sum.s0 + sum.s1 + sum.s2 + sum.s3 + sum.s4 + sum.s5 + sum.s6 + sum.s7;
}
// CHECK: loop to
// CHECK: f32 = phi
// CHECK-SAME: in pack
// CHECK: load global rows
// CHECK-SAME: fast copy: contiguous, packed, hoisted
