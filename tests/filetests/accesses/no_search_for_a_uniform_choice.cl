//! stage planned
// All lanes pick the same buffer, whose bounds are looked up once.
kernel void k(global const int* left, global const int* right, global int* out, int n) {
    int i = get_global_id(0);
    global const int* side = n > 0 ? left : right;
    out[i] = side[i];
}
// CHECK: load global $V[$V]
// CHECK-SAME: ; contiguous, checked
