//! stage planned
//! local 256
// The loop's barrier leads either to its store or to the last load, but never to both.
// CHECK-NOT: may race
// CHECK: candidate: lanes
kernel void k(global int* data, local int* t, int n) {
    int l = get_local_id(0);
    for (int s = n; s > 0; s /= 2) {
        if (l < s) t[l] += t[l + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    data[l] = t[0];
}
