//! stage assembly
//! global 4096
//! local 16
// x86 lets a later load overtake a store, which this ordering forbids.
kernel void k(global int* data) {
    __atomic_store_n(data, 1, __ATOMIC_SEQ_CST);
}
// CHECK: $(=mfence|\block\b)
