//! stage planned
// Most vectors have one `i / 64` in all lanes. The load tests for that, but the store is a scatter, in which the last
// active lane wins.
kernel void k(global const int* in, global int* out) {
    uint i = get_global_id(0);
    out[i / 64] = in[i / 64] + i;
}
// CHECK: load global in
// CHECK-SAME: ; if even every 0 bytes
// CHECK: store global out
// CHECK-SAME: ; scatter
