//! stage planned
//! local 64
// One thread runs a whole group, so updates of local memory are plain, straight-line code. Where the operands differ,
// an inactive lane gets one that changes nothing.
kernel void k(global const int* keys, local int* counts, local int* sums) {
    int i = get_global_id(0), key = keys[i];
    atomic_inc(&counts[key]);
    atomic_add(&sums[key], i);
}
// CHECK: atomic.add local counts
// CHECK-SAME: ; unshared: unrolled, checked
// CHECK: atomic.add local sums
// CHECK-SAME: ; unshared: unrolled with identity, checked
