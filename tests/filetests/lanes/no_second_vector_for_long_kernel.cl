//! stage planned
// A long kernel would gain little from a second machine vector, and take long to compile.
#define TIMES4(step) step; step; step; step
kernel void k(global uint* data) {
    uint x = data[get_global_id(0)];
    TIMES4(TIMES4(TIMES4(TIMES4(x = (x ^ x >> 7) * 0x9e3779b1u))));
    data[get_global_id(0)] = x;
}
// CHECK: lanes: 8, as they fill one machine vector
