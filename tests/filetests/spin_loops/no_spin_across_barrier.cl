//! stage transformed
// The whole group has set its flags before any of it passes the barrier, so the loop can only wait for other groups.
kernel void k(volatile global int* ready) {
    int i = get_global_id(0);
    ready[i + 1] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    while (!ready[i]) {}
}
// CHECK: loop to
// CHECK-NOT: yield
// CHECK: repeat
