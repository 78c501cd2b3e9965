//! stage assembly
//! cpu neoverse-n1
//! lanes 1
// Nothing may pass it in either direction.
kernel void k(global int* data) {
    __atomic_store_n(data, 0, __ATOMIC_SEQ_CST);
}
// CHECK: dmb$(=\s+)ish
// CHECK: str$(=\s+)wzr
// CHECK: dmb$(=\s+)ish
