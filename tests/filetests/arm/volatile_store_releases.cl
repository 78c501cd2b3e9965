//! stage assembly
//! cpu neoverse-n1
//! lanes 1
// It is how most kernels give up a lock.
kernel void k(global int* data, volatile global int* lock) {
    *data = 1234;
    *lock = 0;
}
// CHECK: #1234
// CHECK: str
// CHECK: dmb$(=\s+)ish
// CHECK: str$(=\s+)wzr
