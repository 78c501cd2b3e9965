//! stage transformed
// The poll ends the loop only by way of a branch, which decides a flag. The yield comes before it all the same.
kernel void k(volatile global int* lock, global int* count, int rounds) {
    for (int done = 0; done < rounds;) {
        if (atomic_xchg(lock, 1) == 0) {
            ++*count;
            atomic_xchg(lock, 0);
            done++;
        }
    }
}
// CHECK: loop to
// CHECK: yield
// CHECK-NEXT: atomic.swap global lock[0], 1
