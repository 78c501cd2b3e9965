//! stage planned
// Eight lanes of 64 bits take two registers, so half as many instructions make a kernel long.
#define FOUR(step) step step step step
kernel void k(constant ulong4* words, global const uint* salts, global int* found) {
    uint salt = salts[get_global_id(0)];
    ulong4 x = *words ^ salt, y = x + 7;
    FOUR(FOUR(FOUR(FOUR(x = (x ^ x >> 3) + y;))))
    if (x.s0 == y.s0 || x.s1 == y.s1 || x.s2 == y.s2 || x.s3 == y.s3) *found = 1;
}
// CHECK: lanes: 1, as its own vectors fill the registers
// CHECK: in pack
