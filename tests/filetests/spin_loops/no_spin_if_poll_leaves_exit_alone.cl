//! stage transformed
// The atomic decides a branch, but the loop ends after its count whatever that does.
kernel void k(volatile global int* lock, global int* count, int rounds) {
    for (int tried = 0; tried < rounds; tried++) {
        if (atomic_xchg(lock, 1) == 0) {
            ++*count;
            atomic_xchg(lock, 0);
        }
    }
}
// CHECK: loop to
// CHECK-NOT: yield
// CHECK: repeat
