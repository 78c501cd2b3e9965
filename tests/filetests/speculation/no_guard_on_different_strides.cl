//! stage planned
//! speculation always
// Values with different strides may cross within a vector.
kernel void k(global int* out, int a, int b) {
    int i = get_global_id(0);
    if (i + a < 3 * i + b) out[i] = 1;
}
// CHECK: speculative version
// CHECK-NOT: guard
// CHECK: ; divergent
// CHECK: general version:
