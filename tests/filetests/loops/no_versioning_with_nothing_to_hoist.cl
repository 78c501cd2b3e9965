//! stage planned
// The checks of a strided access, an atomic operation and a buffer that is chosen at run time all stay in their loop.
kernel void k(global int* one, global int* other, int n) {
    int i = get_global_id(0);
    for (int k = 0; k < n; k++) one[2 * (i + 64 * k)] = k;
    for (int k = 0; k < n; k++) atomic_inc(&one[i + k]);
    for (int k = 0; k < n; k++) (n & 1 ? one : other)[i + k] = k;
}
// CHECK-NOT: versioned
// CHECK: store global one
// CHECK-NOT: versioned
// CHECK: atomic.add
// CHECK-NOT: versioned
// CHECK: store global
