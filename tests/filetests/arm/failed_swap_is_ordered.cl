//! stage assembly
//! cpu neoverse-n1
//! lanes 1
// A compare-and-swap that fails is only a load, which by itself releases nothing.
kernel void k(global int* cell, global int* out) {
    *out = atomic_cmpxchg(cell, 5, 6);
}
// CHECK: dmb$(=\s+)ish
// CHECK: ldar
// CHECK-DAG: casal
// CHECK-DAG: dmb$(=\s+)ishld
