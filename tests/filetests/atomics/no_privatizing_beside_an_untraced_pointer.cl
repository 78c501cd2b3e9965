//! stage planned
// A pointer that comes from memory may point into any buffer.
kernel void k(global int* bins, global const ulong* pointers) {
    atomic_inc(&bins[*(global const int*)pointers[get_global_id(0)]]);
}
// CHECK-NOT: privatized
// CHECK: atomic.add global bins
// CHECK-SAME: ; shared: a loop
