//! stage generated
//! local 64
//! lanes 8
// x
kernel void k(int n) {
    local int tile[64];
    int x = get_local_id(0);
    int old = tile[x] * 12345;
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[x] = old;
}
// CHECK: define
