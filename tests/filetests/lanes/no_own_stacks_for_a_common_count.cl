//! stage planned
// Each work-item has a histogram of its own, but all go round equally often, so no lane waits.
kernel void k(global const int* keys, global int* out, int n) {
    int counts[32] = {0}, i = get_global_id(0);
    for (int k = 0; k < n; k++) counts[keys[k * n + i] & 31]++;
    out[i] = counts[i & 31];
}
// CHECK: lanes: 8
