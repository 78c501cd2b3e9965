//! stage planned
//! speculation always
// Rows this short end within most vectors, so a guard on the quotient or on the high bits would fail.
kernel void k(global uint* out) {
    uint i = get_global_id(0);
    out[i] = (i / 10) * (i % 12) * (i >> 3) * (i & 15);
}
// CHECK: speculative version
// CHECK-NOT: guard
// CHECK: general version:
