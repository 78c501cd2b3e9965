//! stage planned
// All lanes come by one edge, so a phi of uniform values is uniform.
kernel void k(global int* out, global const int* in, int n) {
    int x = 1;
    if (n > 5) x = in[0];
    out[get_global_id(0)] = x;
}
// CHECK: phi
// CHECK-SAME: ; uniform
