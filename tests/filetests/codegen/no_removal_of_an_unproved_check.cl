//! stage generated
//! local 64
// The index may be out of bounds, so a comparison leads either to the store or to the slow path.
kernel void k(int n) {
    local int tile[64];
    tile[n & 127] = 12345;
}
// CHECK: $(inside=%\w+) = icmp ult i64 $(=%\w+), 64
// CHECK: br i1 $inside, label %$(fast=\w+), label %slow
// CHECK-DAG: call preserve_allcc void @joclrs_access.thunk
// CHECK-DAG: $(=\n)$fast:$(=.*(\n .*)*\n +)store i32 12345
