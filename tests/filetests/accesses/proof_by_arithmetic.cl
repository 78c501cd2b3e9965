//! stage planned
// A mask, a remainder, a shift or a minimum keeps any index inside a table of known size, so it needs no check.
constant int table[16] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};

kernel void k(global uint* data) {
    uint i = get_global_id(0), x = data[i];
    data[i] = table[x & 15] + table[x % 13 + 3] + table[x >> 28] + table[min(x, 15u)];
}
// CHECK: load global table
// CHECK-SAME: proved
// CHECK: load global table
// CHECK-SAME: proved
// CHECK: load global table
// CHECK-SAME: proved
// CHECK: load global table
// CHECK-SAME: proved
