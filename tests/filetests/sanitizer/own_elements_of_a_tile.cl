//! stage transformed
//! safety sanitize
//! global 256 256
//! local 16 16
// Both ids together select an element, so only the store to global memory is announced.
kernel void k(global float* out) {
    local float tile[16][17];
    int x = get_local_id(0), y = get_local_id(1);
    tile[y][x] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[x] = tile[x][y];
}
// CHECK-NOT: call Probe
// CHECK: barrier
// CHECK: call Probe
