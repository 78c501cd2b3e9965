//! stage planned
// Neither a `long` nor the sum of two extended `int`s fits 32 bits.
kernel void k(global const long* wide, global const int2* narrow, global const float* table, global float* out) {
    int i = get_global_id(0);
    int2 pair = narrow[i];
    out[(long)pair.x + pair.y] = table[wide[i]];
}
// CHECK: load global table
// CHECK-SAME: ; gather by 64-bit index
// CHECK: store global out
// CHECK-SAME: ; scatter by 64-bit index
