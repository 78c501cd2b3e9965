//! stage transformed
// Each work-item waits for a flag that its neighbour sets. A volatile load is a poll, as an atomic is.
kernel void k(volatile global int* ready) {
    int i = get_global_id(0);
    while (!ready[i]) {}
    ready[i + 1] = 1;
}
// CHECK: loop to
// CHECK-NEXT: yield
// CHECK-NEXT: load global ready
