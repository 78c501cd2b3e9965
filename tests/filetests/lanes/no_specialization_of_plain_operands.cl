//! stage planned
// As constants, an offset, a bound outside any loop and a factor of loaded values would make much the same code.
kernel void k(global uint* data, int offset, int n, uint factor) {
    int i = get_global_id(0);
    if (i < n) data[i + offset] *= factor;
}
// CHECK-NOT: candidate: specialize
// CHECK: general version:
