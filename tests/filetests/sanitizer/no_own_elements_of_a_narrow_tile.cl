//! stage transformed
//! safety sanitize
//! global 256 256
//! local 16 16
// A row's last element is the next row's first.
kernel void k(global float* out) {
    local float tile[256];
    int x = get_local_id(0), y = get_local_id(1);
    tile[15 * y + x] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[x] = tile[y];
}
// CHECK: call Probe
// CHECK-NEXT: store local tile
