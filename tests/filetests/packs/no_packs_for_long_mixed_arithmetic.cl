//! stage planned
// Much of the work is on scalars, which need lanes to fill a register.
#define FOUR(step) step step step step
kernel void k(constant uint8* words, global const uint* salts, global int* found) {
    uint salt = salts[get_global_id(0)];
    uint8 x = *words ^ salt, y = x + 7;
    FOUR(FOUR(FOUR(FOUR(x = (x ^ y >> 3) + y; y ^= x << 5; FOUR(salt = (salt ^ salt >> 7) * 31;)))))
    x += salt;
    if (x.s0 == y.s0 || x.s1 == y.s1 || x.s2 == y.s2 || x.s3 == y.s3) *found = x.s4 + x.s5 + x.s6 + x.s7;
}
// CHECK: lanes: 8, as they fill one machine vector
