//! stage planned
// LLVM would divide 64-bit lanes by a constant one at a time, so the plan has its own product with the reciprocal.
kernel void k(global ulong* hashes, global long* times) {
    int i = get_global_id(0);
    hashes[i] %= 1000003;
    times[i] /= -60;
}
// CHECK: i64 = urem $V, 1000003
// CHECK-SAME: ; by multiplication
// CHECK: i64 = sdiv $V, -60
// CHECK-SAME: ; by multiplication
