//! stage assembly
//! global 4096
//! local 16
//! lanes 8
// A short loop over a tile is unrolled, so each of its 16 iterations has multiply-adds of its own.
kernel void k(global float* data, int n) {
    local float t[16][16];
    int i = get_global_id(0), x = get_local_id(0);
    t[n & 15][x] = n;
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int k = 0; k < 16; k++) sum += t[0][k] * t[k][x] + t[k][0] * t[k][15] + t[1][k];
    data[i] = sum;
}
// CHECK: $(=(?s:vfmadd.*?){16})
