//! stage generated
//! local 64
// The index is proved to be in bounds, so the code has neither a check nor a slow path for it.
kernel void k(int n) {
    local int tile[64];
    tile[n & 63] = 12345;
}
// CHECK-NOT: $(=branch_weights|!prof|joclrs_access)
// CHECK: store i32 12345
// CHECK-NOT: $(=branch_weights|!prof|joclrs_access)
