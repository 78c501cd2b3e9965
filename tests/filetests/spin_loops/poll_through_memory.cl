//! stage transformed
// What the poll reads reaches the loop's condition through a private array.
kernel void k(volatile global int* ready, int to, int from) {
    int seen[4] = {0};
    do seen[to] = ready[get_global_id(0)]; while (!seen[from]);
    ready[get_global_id(0) + 1] = 1;
}
// CHECK: loop to
// CHECK: yield
// CHECK-NEXT: load global ready
