//! stage planned
//! global 1024 1024
// Each row's loop has another length.
kernel void k(global const float* a, global const float* b, global float* c, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < y; k++) sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}
// CHECK: tiles:
// CHECK-NOT: jammed
