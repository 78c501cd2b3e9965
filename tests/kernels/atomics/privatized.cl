// Buffers that each thread may keep a privatized copy of, and some that look alike but must be shared.

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

kernel void each_operation(global int* sums, global int* least, global uint* most, global int* all, global long* any,
                           global uint* odd, global ulong* wide_least, global long* wide_most) {
    int i = get_global_id(0), cell = i % 3;
    atomic_add(sums + cell, i);
    if (i % 2) atomic_dec(sums + cell);
    atomic_min(least + cell, 100 - i);
    atomic_max(most + cell, 100u - i);
    atomic_and(all + cell, ~(1 << i % 9));
    atom_or(any + cell, 1l << (i % 9 + 40));
    if (i < 3) atomic_xor(odd, 6 << i);
    atom_min(wide_least + cell, (ulong)(i - 2000));
    atom_max(wide_most + cell, -(long)i);
}
//! launch each_operation global=3000
//! arg sums int[5] = 7
//! arg least int[5] = [0, -5000, 0, 0, 9]
//! arg most uint[5] = 7
//! arg all int[5] = 1023
//! arg any long[5] = 7
//! arg odd uint[1] = 7
//! arg wide_least ulong[5] = 1
//! arg wide_most long[5] = -1
//! expect sums = if i < 3 { 7 + 1498500 + 1000 * i - 500 } else { 7 }
//! expect least = [-2897, -5000, -2899, 0, 9]
//! expect most = [0xfffffffe, 0xfffffffd, 0xffffffff, 7, 7]
//! expect all = if i < 3 { 1023 - (73 << i) } else { 1023 }
//! expect any = if i < 3 { 7 + (73 << (40 + i)) } else { 7 }
//! expect odd = 7 ^ 6 ^ 12 ^ 24
//! expect wide_least = [1, 1, 0, 1, 1]
//! expect wide_most = [0, -1, -1, -1, -1]

kernel void histogram(global int* bins, int count) { atomic_inc(bins + get_global_id(0) % count); }
//! launch histogram global=100100
//! arg bins int[1001] = i
//! arg count int = 1001
//! expect bins = i + 100
//! launch histogram global=100200
//! arg count int = 1002
//! expect bins = i + 100
//! report atomic operation on bins[1001], which has 1001 elements

// A work-item sees its own update: through the buffer, through its address, and through another parameter.
kernel void reads_back(global int* bins, global int* seen) {
    atomic_inc(bins);
    seen[get_global_id(0)] = *bins > 5;
}
kernel void reads_by_address(global int* bins, global int* seen, global int* other) {
    global int* both[2] = {bins, other};
    atomic_inc(bins);
    seen[get_global_id(0)] = *both[seen[get_global_id(0)]] > 5;
}
kernel void reads_another(global int* bins, global int* seen, global int* other) {
    atomic_inc(bins);
    seen[get_global_id(0)] = *other > 5;
}
//! launch reads_back global=3000
//! arg bins int[1] = 5
//! arg seen int[3000]
//! arg other int[1]
//! expect bins = 3005
//! expect seen = 1
//! launch reads_by_address global=3000
//! expect bins = 3005
//! expect seen = 1
//! launch reads_another global=3000
//! arg other same bins
//! expect bins = 3005
//! expect seen = 1

kernel void mixes_operations(global int* bins) {
    atomic_min(bins, (int)get_global_id(0) + 2);
    atomic_max(bins + 1, (int)get_global_id(0));
}
//! launch mixes_operations global=3000
//! arg bins int[2] = 5
//! expect bins = [2, 2999]

// The table is large enough to be fetched ahead, and the look-ahead passes the end of the edges.
kernel void along_edges(global const int* first, global const int* targets, global long* least) {
    int node = get_global_id(0);
    for (int edge = first[node]; edge < first[node + 1]; edge++) atom_min(least + targets[edge], (long)node);
}
//! launch along_edges global=500 one-lane
//! arg first int[501] = 4 * i
//! arg targets int[2000] = i % 1000 * 140
//! arg least long[140000] = 999
//! expect least = if i % 140 == 0 { i / 560 } else { 999 }
