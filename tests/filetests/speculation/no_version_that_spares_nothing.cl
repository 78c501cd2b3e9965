//! stage planned
//! speculation if it pays
//! local 64
// No guard would spare any of this arithmetic, so a second version isn't worth its time to compile.
#define MIX(x) x = (x ^ x >> 7) * 0x9e3779b1u
kernel void k(global uint* data, uint width) {
    uint i = get_local_id(0), x = data[i] + width;
    MIX(x); MIX(x); MIX(x); MIX(x); MIX(x); MIX(x); MIX(x); MIX(x);
    data[i] = x;
}
// CHECK-NOT: speculat$()
// CHECK: general version:
