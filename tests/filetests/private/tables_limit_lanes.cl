//! stage planned
//! cpu skylake-avx512
// Each lane looks up a table of 4 KiB of its own, and only eight of those fit the first-level cache.
kernel void k(global uint* data, int n) {
    uint x = data[get_global_id(0)], table[1024];
    for (int k = 0; k < 1024; k++) table[k] = x * k;
    for (int k = 0; k < n; k++) x = table[x & 1023] + k;
    data[get_global_id(0)] = x;
}
// CHECK: lanes: 8, as the private arrays of more would not fit the cache
