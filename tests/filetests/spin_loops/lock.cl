//! stage planned
// In lock-step, the lanes that wait for a lock would starve its holder. So work-items run one at a time, a group as
// coroutines, and each yields before it tries the lock.
kernel void k(volatile global int* lock, global int* count) {
    while (atomic_cmpxchg(lock, 0, 1) != 0) {}
    ++*count;
    atomic_xchg(lock, 0);
}
// CHECK: lanes: 1, as a loop may wait for another work-item
// CHECK: geometry: along dimension 0 of a group
// CHECK: coroutines: one for each vector, yielding every
// CHECK: loop to
// CHECK-NEXT: yield
// CHECK-NEXT: atomic.compareswap global lock
