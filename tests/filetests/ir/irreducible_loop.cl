//! stage imported
// A cycle with two entries is made into a loop with one header.
kernel void k(global int* a, global int* b, int x) {
    if (x & 1) goto second;
first:
    a[x++] = 1;
second:
    b[x++] = 2;
    if (x < 100) goto first;
}
// CHECK: $(header=$B): loop to
// CHECK-DAG: store global a
// CHECK-DAG: store global b
// CHECK: repeat $header
