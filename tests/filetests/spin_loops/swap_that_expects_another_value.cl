//! stage transformed
// This looks like a lock-free retry, but it expects the lock bit to be clear, and fails for as long as that is set.
kernel void k(volatile global int* word) {
    int expected, found = *word;
    do {
        expected = found & ~1;
        found = atomic_cmpxchg(word, expected, expected | 1);
    } while (found != expected);
    atomic_and(word, ~1);
}
// CHECK: loop to
// CHECK: yield
// CHECK-NEXT: atomic.compareswap
