//! stage transformed
//! buffers overlap
// Where buffers overlap, a write to any of them may be the one that a loop waits for.
kernel void k(volatile global int* ready, global int* done) {
    int i = get_global_id(0);
    while (!ready[i]) {}
    done[i + 1] = 1;
}
// CHECK: loop to
// CHECK-NEXT: yield
