//! stage planned
//! local 64
// Each work-item counts in a column of its own, and then adds up a row of its own.
// CHECK-NOT: may race
// CHECK: candidate: lanes
kernel void k(global uint* keys, local int* t, int n) {
    int l = get_local_id(0);
    t[64 + l] = 0;
    for (int i = 0; i < n; i++) t[(keys[l * n + i] >> 8 & 15) * 64 + l]++;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < 16)
        for (int k = 1; k < 64; k++) t[l * 64] += t[l * 64 + k];
}
