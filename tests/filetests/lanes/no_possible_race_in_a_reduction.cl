//! stage planned
//! local 256
// Those below `s` write, and read only from `s` on.
// CHECK-NOT: may race
// CHECK: candidate: lanes
kernel void k(global int* data, int n) {
    local int t[256];
    int l = get_local_id(0);
    t[l] = data[l];
    t[l] += data[t[l]];
    for (int s = n; s > 0; s /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < s) t[l] += t[l + s];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    data[l] = t[0];
}
