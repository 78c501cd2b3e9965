//! stage planned
//! buffers overlap
// A work-item might see into `bins` through `keys`.
kernel void k(global int* bins, global const int* keys) {
    atomic_inc(&bins[keys[get_global_id(0)]]);
}
// CHECK-NOT: privatized
// CHECK: atomic.add global bins
// CHECK-SAME: ; shared: a loop
