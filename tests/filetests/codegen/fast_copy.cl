//! stage generated
// The fast copy of this loop is one block, with no check and no call of the slow path.
kernel void k(global const int* in, global int* out, int n) {
    int i = get_global_id(0), hash = 0;
    for (int k = 0; k < n; k++) hash = hash * 31 + in[i + k];
    out[i] = hash;
}
// CHECK: $(=\nfast:)
// CHECK-NOT: $(=\n\n|joclrs_access)
// CHECK: load <
// CHECK-NOT: $(=\n\n|joclrs_access)
// CHECK: label %fast
