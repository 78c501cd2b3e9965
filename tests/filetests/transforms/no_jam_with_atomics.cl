//! stage planned
//! global 1024 1024
// A row that stands in for four would count four times.
kernel void k(global const float* a, global const float* b, global float* c, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
    atomic_inc((global int*)c);
    c[y * n + x] = sum;
}
// CHECK: tiles:
// CHECK-NOT: jammed
