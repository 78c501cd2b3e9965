//! stage imported
// An atomic access keeps its ordering. Its scope is all the work-items that share its memory.
kernel void k(global int* total, local int* count) {
    atomic_inc(count);
    atomic_max(total, 5);
    __atomic_fetch_or(total, 2, __ATOMIC_RELAXED);
    __atomic_store_n(total, __atomic_load_n(count, __ATOMIC_ACQUIRE), __ATOMIC_RELEASE);
}
// CHECK: atomic.add local count[0], 1 seq_cst work_group @
// CHECK: atomic.signedmax global total[0], 5 seq_cst device @
// CHECK: atomic.or global total[0], 2 relaxed device @
// CHECK: load local count[0] acquire work_group @
// CHECK: store global total[0], $V release device @
