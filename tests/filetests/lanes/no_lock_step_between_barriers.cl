//! stage planned
//! local 256
// A barrier stands between the store and the load, so `volatile` costs nothing.
// CHECK-NOT: lock-step
// CHECK: candidate: lanes
kernel void k(global int* data) {
    volatile local int t[256];
    t[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = t[255 - get_local_id(0)];
}
