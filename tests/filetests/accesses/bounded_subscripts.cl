//! stage planned
//! local 64
// Both subscripts vary, but their sum is small. So the two gathers share one narrow index.
kernel void k(global float* out) {
    local float tile[32][32];
    int l = get_local_id(0);
    tile[l / 32][l % 32] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    local float (*corner)[32] = (local float (*)[32])&tile[l % 4][l / 4];
    out[l] = corner[0][0] + corner[8][0];
}
// CHECK: barrier
// CHECK: gather by 32-bit index $(index=$V), proved
// CHECK: gather by 32-bit index $index, proved
