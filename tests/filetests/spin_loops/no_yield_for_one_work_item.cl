//! stage planned
//! global 1
// A work-item that is alone in its launch has no one to yield to.
kernel void k(volatile global int* lock, global int* count) {
    while (atomic_cmpxchg(lock, 0, 1) != 0) {}
    ++*count;
    atomic_xchg(lock, 0);
}
// CHECK-NOT: coroutines
// CHECK-NOT: yield
// CHECK: atomic.compareswap
