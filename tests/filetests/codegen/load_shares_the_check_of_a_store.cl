//! stage generated
//! lanes 1
// A buffer that is written is checked against one size, so the load and the store need one comparison.
kernel void k(global int* data, int n) {
    data[n] += 1;
}
// CHECK: llvm.usub.sat
// CHECK-NOT: call i64 @llvm.usub.sat
