//! stage imported
// A short loop that counts through a small table is unrolled, even with a body too long for LLVM's own limit. The
// table's elements become constants.
constant uint keys[12] = {101, 103, 107, 109, 113, 127, 131, 137, 139, 149, 151, 157};

#define MIX(x) x = (x ^ x >> 7) * 0x9e3779b1u + (x << 3 ^ x >> 11)
kernel void k(global uint* data) {
    uint x = data[get_global_id(0)];
    for (int round = 0; round < 12; round++) {
        x ^= keys[round];
        MIX(x); MIX(x); MIX(x); MIX(x); MIX(x); MIX(x);
    }
    data[get_global_id(0)] = x;
}
// CHECK-NOT: loop to
// CHECK: xor $V, 101
// CHECK-NOT: loop to
// CHECK: xor $V, 157
