//! stage planned
//! lanes 1
// The launch's buffers are known not to overlap.
kernel void k(global const int* in, global int* out, int n) {
    for (int k = 0; k < n; k++) out[k] = in[k] + 1;
}
// CHECK: vectorized by
// CHECK-NOT: overlap test
