//! stage planned
//! global 1024 1024
//! local 16 16
// Each row has a clamped lane, so a test for a run would always fail.
kernel void k(global float* out, int last) {
    local float tile[16][16];
    int x = get_local_id(0), y = get_local_id(1);
    tile[y][x] = out[x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[y * 16 + x] = tile[y][min(x + 1, last)];
}
// CHECK: load local tile$(=.*); if close a permuted window, or gather
