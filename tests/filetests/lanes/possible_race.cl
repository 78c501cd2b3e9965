//! stage planned
//! local 256
// What this gives depends on the lanes, so the tuner gets no other number to try.
// CHECK: lanes: 8, as its work-items may race in local memory
// CHECK-NOT: candidate: lanes
kernel void k(global int* data) {
    local int t[257];
    int l = get_local_id(0);
    t[l] = data[l];
    data[l] = t[l + 1];
}
