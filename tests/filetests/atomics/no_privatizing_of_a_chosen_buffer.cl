//! stage planned
// The update has no one buffer whose copy it could go to.
kernel void k(global int* even, global int* odd, global const int* keys, int round) {
    atomic_inc((round & 1 ? odd : even) + keys[get_global_id(0)]);
}
// CHECK-NOT: privatized
// CHECK: atomic.add global
// CHECK-SAME: ; shared: a loop
