//! stage transformed
// The kernel never writes to the buffer that it polls, so it doesn't wait for any of its own work-items.
kernel void k(volatile global int* ready, global int* done) {
    int i = get_global_id(0);
    while (!ready[i]) {}
    done[i + 1] = 1;
}
// CHECK: loop to
// CHECK-NOT: yield
// CHECK: repeat
