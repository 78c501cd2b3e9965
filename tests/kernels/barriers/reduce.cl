//! fn total(from, count) { count * from + count * (count - 1) / 2 }
//! launch reduce global=384 local=128
//! arg in int[384] = i
//! arg sums int[3]
//! arg scratch local 512
//! expect sums = total(128 * i, 128)
//! launch reduce global=384 local=128 strict
//! expect sums = total(128 * i, 128)
//! launch reduce global=12 local=4
//! expect sums = total(4 * i, 4)
kernel void reduce(global const int* in, global int* sums, local int* scratch) {
    int lid = get_local_id(0);
    scratch[lid] = in[get_global_id(0)];
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < step) scratch[lid] += scratch[lid + step];
    }
    if (lid == 0) sums[get_group_id(0)] = scratch[0];
}

//! launch scan global=200 local=100
//! expect in = if i < 200 { total(i / 100 * 100, i % 100 + 1) } else { i }
kernel void scan(global int* in) {
    local int first[100], second[100];
    local int *from = first, *to = second;
    int lid = get_local_id(0);
    from[lid] = in[get_global_id(0)];
    for (int step = 1; step < get_global_size(0) / 2; step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        to[lid] = from[lid] + (lid >= step ? from[lid - step] : 0);
        local int* swapped = from; from = to; to = swapped;
    }
    in[get_global_id(0)] = from[lid];
}

//! launch tiles global=16,24 local=8,8
//! expect in = let x = i % 16; let y = i / 16; (y / 8 * 8 + x % 8) * 16 + x / 8 * 8 + y % 8
kernel void tiles(global int* in) {
    local int tile[8][9];
    int index = get_global_id(1) * 16 + get_global_id(0);
    tile[get_local_id(1)][get_local_id(0)] = in[index];
    barrier(CLK_LOCAL_MEM_FENCE);
    in[index] = tile[get_local_id(0)][get_local_id(1)];
}
