//! stage planned
//! speculation if it pays
// The guard spares a division of vectors, which is a good share of the work. Code that speculates doesn't
// suggest speculation to the autotuner.
#define MIX(x) x = (x ^ x >> 7) * 0x9e3779b1u
kernel void k(global uint* data, uint width) {
    uint i = get_global_id(0), x = data[i] + i / width;
    MIX(x); MIX(x); MIX(x); MIX(x); MIX(x); MIX(x); MIX(x); MIX(x);
    data[i] = x;
}
// CHECK-NOT: candidate: speculation
// CHECK: speculative version
