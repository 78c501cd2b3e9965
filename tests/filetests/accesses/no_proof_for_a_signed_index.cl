//! stage planned
// A signed remainder, a signed minimum and a `char` can all be negative.
constant int table[256] = {2, 3, 5, 7};

kernel void k(global int* data) {
    int i = get_global_id(0), x = data[i];
    data[i] = table[x % 13] + table[min(x, 15)] + table[(char)x];
}
// CHECK-NOT: proved
// CHECK: load global table
// CHECK-NOT: proved
