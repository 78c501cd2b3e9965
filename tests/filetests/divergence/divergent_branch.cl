//! stage planned
// Lanes part at a branch on a varying value. One side runs while the other's lanes wait, and all meet again behind it.
kernel void k(global int* a, global int* b, global int* c) {
    int i = get_global_id(0);
    if (c[i]) a[i] = 1; else b[0] = 2, b[1] = 3;
    c[i] = 0;
}
// CHECK: branch
// CHECK-SAME: ; divergent
// CHECK-NEXT: ; own mask; skipped if empty; others wait at $(second=$B)
// CHECK: $second: $(= *); own mask; skipped if empty; others wait at $(join=$B)
// CHECK: $join: $(= *); all lanes
