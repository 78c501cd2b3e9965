// A scan as it is written for one warp, with no barrier. Every CPU and every tier must give a GPU's result.

//! launch warp_scan global=96 local=32
//! arg data int[96] = i
//! expect data = (i % 32 + 1) * (2 * i - i % 32) / 2
kernel void warp_scan(global int* data) {
    volatile local int sums[64];
    int lane = get_local_id(0), place = lane + 32;
    sums[lane] = 0;
    sums[place] = data[get_global_id(0)];
    for (int distance = 1; distance < 32; distance *= 2) sums[place] += sums[place - distance];
    data[get_global_id(0)] = sums[place];
}
