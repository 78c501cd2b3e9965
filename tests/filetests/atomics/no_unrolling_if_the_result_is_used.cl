//! stage planned
//! local 64
// Each lane needs its old value, which only the loop collects.
kernel void k(global int* keys, local int* counts) {
    int i = get_global_id(0);
    keys[i] = atomic_inc(&counts[keys[i]]);
}
// CHECK: atomic.add local counts
// CHECK-SAME: ; unshared: a loop, checked
