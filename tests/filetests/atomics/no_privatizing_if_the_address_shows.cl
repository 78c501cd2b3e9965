//! stage planned
// A thread's copy would have another address than the buffer.
kernel void k(global int* bins, global ulong* keys) {
    int i = get_global_id(0);
    atomic_inc(&bins[keys[i]]);
    keys[i] = (ulong)bins;
}
// CHECK-NOT: privatized
// CHECK: atomic.add global bins
// CHECK-SAME: ; shared: a loop
