//! stage planned
//! cpu skylake-avx512
// These tables fit the cache. Gathers from there have no latency to hide, so one machine vector is enough.
kernel void k(global uint* data, int n) {
    uint x = data[get_global_id(0)], table[64];
    for (int k = 0; k < 64; k++) table[k] = x * k;
    for (int k = 0; k < n; k++) x = table[x & 63] + k;
    data[get_global_id(0)] = x;
}
// CHECK: lanes: 16, as they fill one machine vector
