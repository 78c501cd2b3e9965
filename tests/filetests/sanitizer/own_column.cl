//! stage transformed
//! safety sanitize
//! local 64
// Whatever the keys are, each work-item stays in its column of counters, and in its elements of the grid-stride loop.
kernel void k(global int* keys, local int* counts, int n) {
    int own = get_local_id(0);
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) keys[i] = counts[(keys[i] >> 8 & 15) * 64 + own]++;
}
// CHECK-NOT: call Probe
// CHECK: return
