//! stage transformed
// The swap expects what the last one found, so it fails only if another work-item has succeeded. No one is waited for.
kernel void k(volatile global int* product, int factor) {
    int expected, found = *product;
    do {
        expected = found;
        found = atomic_cmpxchg(product, expected, expected * factor);
    } while (found != expected);
}
// CHECK: loop to
// CHECK-NOT: yield
// CHECK: repeat
