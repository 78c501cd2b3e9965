//! stage planned
//! global 1024 1024
// Four rows of a product share each load from `b`, as long as they agree on `y >= n`.
kernel void k(global const float* a, global const float* b, global float* c, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= n || y >= n) return;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}
// CHECK: jammed: 4 rows, if they agree on $V
// CHECK: jammed_row 3
// CHECK: load global b
// CHECK-NOT: load global b
// CHECK: llvm.fma
// CHECK-NEXT: llvm.fma
// CHECK-NEXT: llvm.fma
// CHECK-NEXT: llvm.fma
// CHECK-NOT: load global b
