//! stage planned
//! lanes 1
// One lane has nothing to combine, and no loop to run.
kernel void k(global int* bins, global int* keys) {
    int i = get_global_id(0);
    keys[i] = atomic_inc(&bins[keys[i]]);
}
// CHECK: atomic.add global bins
// CHECK-SAME: ; shared: one lane, checked
