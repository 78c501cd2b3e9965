//! stage transformed
//! safety sanitize
//! local 64
// This barrier does not order local memory.
kernel void k(global int* out) {
    local int t[64];
    t[get_local_id(0)] = get_global_id(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = t[get_local_id(0) ^ 1];
}
// CHECK: effect: Write
// CHECK: call BarrierFlags
// CHECK: effect: Read
