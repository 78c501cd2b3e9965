//! stage planned
//! speculation always
//! global 256 256
// Vectors go down a tile's rows, so none follows another along a row.
kernel void k(global const int* in, global int* out, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < n) out[x * n + y] = in[y * n + x];
}
// CHECK: tiles:
// CHECK: speculative version, with back-off:
// CHECK-NOT: hoisted
