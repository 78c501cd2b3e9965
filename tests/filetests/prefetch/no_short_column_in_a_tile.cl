//! stage planned
//! global 512 512
// The next vector lies in the next row, and wants the same column of `b`.
kernel void k(global const float* a, global const float* b, global float* c, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}
// CHECK: load global b
// CHECK-SAME: prefetch 8 iterations ahead;
