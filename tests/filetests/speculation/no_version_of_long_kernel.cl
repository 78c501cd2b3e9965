//! stage planned
//! speculation if it pays
// The guards would make all of this arithmetic uniform, but the kernel is too long to compile twice.
#define TIMES4(step) step; step; step; step
kernel void k(global uint* out) {
    uint i = get_global_id(0), x = i / 1000;
    TIMES4(TIMES4(TIMES4(TIMES4(x = (x ^ x >> 7) * 0x9e3779b1u))));
    out[i] = x;
}
// CHECK-NOT: speculat$()
// CHECK: general version:
