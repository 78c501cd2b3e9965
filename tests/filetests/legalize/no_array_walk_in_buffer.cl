//! stage imported
// Unrolling would not turn a buffer's elements into constants, so a loop with a long body stays a loop.
#define MIX(x) x = (x ^ x >> 7) * 0x9e3779b1u + (x << 3 ^ x >> 11)
kernel void k(global uint* data, global const uint* keys) {
    uint x = data[get_global_id(0)];
    for (int round = 0; round < 12; round++) {
        x ^= keys[round];
        MIX(x); MIX(x); MIX(x); MIX(x); MIX(x); MIX(x);
    }
    data[get_global_id(0)] = x;
}
// CHECK: loop to
// CHECK: load global keys[$V]
// CHECK: repeat
