//! stage planned
//! lanes 1
//! buffers overlap
// A store may feed a later iteration's load, so a test before the loop makes sure that they don't meet within a vector.
kernel void k(global const int* in, global int* out, int n) {
    for (int k = 0; k < n; k++) out[k] = in[k] + 1;
}
// CHECK: vectorized by
// CHECK-SAME: overlap test of $(load=$V) and
// CHECK: $load: [1 x i32] = load global in
