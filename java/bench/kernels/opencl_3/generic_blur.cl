// One helper serves a tile in local memory and, at the tile's edges, the buffer itself.
float weighted(const float* centre) {
    return 0.1f * centre[-2] + 0.2f * centre[-1] + 0.4f * centre[0] + 0.2f * centre[1] + 0.1f * centre[2];
}

kernel void generic_blur(global const float* in, global float* out, int n) {
    local float tile[256];
    int i = get_global_id(0), l = get_local_id(0);
    tile[l] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < 2 || i >= n - 2) return;
    out[i] = l >= 2 && l < 254 ? weighted(tile + l) : weighted(in + i);
}
