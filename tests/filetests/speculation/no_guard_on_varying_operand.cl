//! stage planned
//! speculation always
// The first and the last lane of a loaded value say nothing about those between them.
kernel void k(global int* out, int n) {
    int i = get_global_id(0);
    if (out[i] < n) out[i] = 1;
}
// CHECK: speculative version
// CHECK-NOT: guard
// CHECK: ; divergent
// CHECK: general version:
