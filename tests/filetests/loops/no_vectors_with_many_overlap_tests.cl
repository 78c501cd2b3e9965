//! stage planned
//! lanes 1
//! buffers overlap
// Each of six stores may meet each other, and fifteen tests would cost more than vectors gain.
kernel void k(global int* a, global int* b, global int* c, global int* d, global int* e, global int* f, int n) {
    for (int k = 0; k < n; k++) a[k] = b[k] = c[k] = d[k] = e[k] = f[k] = k;
}
// CHECK: versioned
// CHECK-NOT: vectorized
