//! stage planned
// The route follows the distance between lanes: none is one scalar, and one element, either way, is one vector.
kernel void k(global const float* scale, global const float* in, global float* out, int n) {
    int i = get_global_id(0);
    out[i] = scale[n] * in[n - i];
}
// CHECK: load global scale
// CHECK-SAME: ; one place, checked, else slow path
// CHECK: load global in
// CHECK-SAME: ; every -4 bytes, shuffled, checked
// CHECK: store global out
// CHECK-SAME: ; contiguous,
