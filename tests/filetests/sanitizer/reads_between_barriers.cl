//! stage transformed
//! safety sanitize
//! local 64
// No store to the tile is in the loads' barrier interval. They still have their twins.
kernel void k(global int* out) {
    local int t[64];
    t[get_local_id(0)] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = t[get_local_id(0) ^ 1];
}
// CHECK-NOT: call Probe
// CHECK: barrier
// CHECK-NOT: call Probe
// CHECK: load local t
// CHECK-NOT: call Probe
// CHECK: load local t
// CHECK-NOT: call Probe
// CHECK: call Uninitialised(Store
