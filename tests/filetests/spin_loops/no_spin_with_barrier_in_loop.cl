//! stage transformed
// A barrier in each iteration already lets the rest of the group run.
kernel void k(volatile global int* remaining) {
    int left;
    do {
        barrier(CLK_GLOBAL_MEM_FENCE);
        left = atomic_dec(remaining);
    } while (left > 0);
}
// CHECK: loop to
// CHECK-NOT: yield
// CHECK: repeat
