//! stage planned
// Lanes come by different edges, so a phi blends its values, even though each is uniform.
kernel void k(global int* out, global const int* in) {
    int x = 1;
    if (get_global_id(0) > 5) x = in[0];
    out[get_global_id(0)] = x;
}
// CHECK: phi
// CHECK-SAME: ; varying
