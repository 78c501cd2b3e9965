//! stage planned
// The highest value of each index is 15, which is one too many.
constant int table[15] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47};

kernel void k(global uint* data) {
    uint i = get_global_id(0), x = data[i];
    data[i] = table[x & 15] + table[x % 13 + 3] + table[x >> 28] + table[min(x, 15u)];
}
// CHECK-NOT: proved
// CHECK: load global table
// CHECK-NOT: proved
