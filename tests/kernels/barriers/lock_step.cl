// Code as it is written for a warp, with no barrier. Every CPU and every tier must give a GPU's result.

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

#define FOLD(t, l) t[l] += t[l + 32]; t[l] += t[l + 16]; t[l] += t[l + 8]; t[l] += t[l + 4]; t[l] += t[l + 2]; t[l] += t[l + 1];

// A warp is 64 work-items in the order of their linear ids, whatever the group's shape.
//! launch last_warp global=256 local=128
//! arg data int[256] = i
//! expect data = if i == 0 { 8128 } else if i == 128 { 24512 } else { i }
//! launch last_warp global=32,8 local=32,4
//! expect data = if i == 0 { 8128 } else if i == 128 { 24512 } else { i }
//! launch last_warp global=4,8,8 local=4,8,4
//! expect data = if i == 0 { 8128 } else if i == 128 { 24512 } else { i }
kernel void last_warp(global int* data) {
    volatile local int t[128];
    int l = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
    data += 128 * (get_group_id(0) + get_group_id(1) + get_group_id(2));
    t[l] = data[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < 64) t[l] += t[l + 64];
    if (l < 32) { FOLD(t, l) }
    if (l == 0) data[0] = t[0];
}

//! launch fenced global=128 local=64
//! arg data int[128] = i
//! expect data = i / 64 * 64 + 63 - i % 64
kernel void fenced(global int* data) {
    local int t[64];
    t[get_local_id(0)] = data[get_global_id(0)];
    mem_fence(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = t[63 - get_local_id(0)];
}

// LLVM would thread the first test to the second, and so copy the exchange between them into both sides.
//! launch rejoins global=64 local=64
//! arg data int[64] = i
//! expect data = if i % 2 == 0 { 2 * (63 - i) } else { 64 - i }
kernel void rejoins(global int* data) {
    volatile local int t[64];
    int l = get_local_id(0), x = data[l];
    bool is_odd = x & 1;
    if (is_odd) x = data[x] * 2;
    t[l] = x;
    x = t[63 - l];
    if (is_odd) atomic_add(data + l, x + 1 - l); else data[l] = x;
}

// A lock needs one lane, on which the work-items then take turns.
//! launch with_lock global=256 local=64 one-lane
//! arg data int[256] = i
//! arg total int[3]
//! expect total = [0, 32640, 256]
kernel void with_lock(global const int* data, volatile global int* total) {
    volatile local int t[64];
    int l = get_local_id(0);
    t[l] = data[get_global_id(0)];
    for (int s = 32; s > 0; s /= 2)
        if (l < s) t[l] += t[l + s];
    int sum = t[0];
    while (atomic_cmpxchg(total, 0, 1) != 0) {}
    if (l == 63) total[1] += sum;
    total[2] += 1;
    atomic_xchg(total, 0);
}
