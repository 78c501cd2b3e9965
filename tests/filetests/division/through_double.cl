//! stage planned
// No CPU divides vectors of integers, but a `double` holds any 32-bit quotient exactly.
kernel void k(global int* quotients, global ushort* remainders, int n) {
    int i = get_global_id(0);
    quotients[i] /= n;
    remainders[i] %= (ushort)n;
}
// CHECK: i32 = sdiv
// CHECK-SAME: ; through double$(=\n)
// CHECK: urem
// CHECK-SAME: ; through double$(=\n)
