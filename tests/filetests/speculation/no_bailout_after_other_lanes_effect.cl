//! stage planned
//! speculation always
//! local 64
// No path leads from one side to the other, but a vector runs both in turn. So only the first may bail out.
kernel void k(global int* a, global int* b, global const int* picks) {
    int i = get_local_id(0);
    if (picks[i]) a[i] += 1; else b[i] *= 3;
}
// CHECK: ; divergent
// CHECK: store global
// CHECK-SAME: else bail out
// CHECK-NOT: bail out
// CHECK: store global
// CHECK-SAME: else slow path
// CHECK: general version:
