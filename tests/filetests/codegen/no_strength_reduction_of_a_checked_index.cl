//! stage assembly
//! global 4096
//! local 16
//! lanes 1
// The index that was checked must be the one that is used. Strength reduction would turn it into a pointer that moves
// by 28 bytes.
kernel void k(global float* data, int n) {
    int i = get_global_id(0);
    for (long k = 0; data[7 * k] > 0; k++) data[7 * k] = i;
}
// CHECK-NOT: addq$(=\s+)$$28,
// CHECK: joclrs_entry:
// CHECK-NOT: addq$(=\s+)$$28,
