//! stage planned
// Whoever is to set the flag may first wait to see the count.
kernel void k(global int* arrived, volatile global int* flag) {
    atomic_inc(arrived);
    while (*flag == 0) {}
}
// CHECK-NOT: privatized
// CHECK: atomic.add global arrived
// CHECK-SAME: ; shared:
