//! stage planned
//! speculation always
// A store to private memory is no effect, since a vector that starts again clears that.
kernel void k(global int* out, int n, int slot) {
    int i = get_global_id(0), counts[16];
    counts[slot] += 1;
    if (i < n) out[i] = counts[n];
}
// CHECK: store private counts
// CHECK: guard: $V misses $V
