//! stage planned
// Integers of 33 to 63 bits are too rare for a method of their own.
kernel void k(global ulong* data, ulong n) {
    int i = get_global_id(0);
    data[i] = (unsigned _BitInt(48))data[i] / (unsigned _BitInt(48))n;
}
// CHECK: i48 = udiv
// CHECK-SAME: ; each lane by itself
