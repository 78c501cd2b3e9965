//! fn ids(i, gx, gy, lx, ly, lz) { let x = i % gx; let y = i / gx % gy; let z = i / gx / gy; x % lx + 100 * (y % ly) + 1000 * (z % lz) + 10000 * (x / lx) + 1000000 * (y / ly) + 100000000 * (z / lz) }
//! launch places global=14,6,4 local=7,3,2 offset=5,1,9
//! arg out int[336]
//! expect out = ids(i, 14, 6, 7, 3, 2)
//! launch places global=48,7,1 local=16,1,1 offset=3,2,0
//! expect out = ids(i, 48, 7, 16, 1, 1)
//! launch places global=2,84,2 local=1,4,2
//! expect out = ids(i, 2, 84, 1, 4, 2)
//! launch places_with_barrier global=4,12,7 local=2,3,7 offset=1,2,3
//! expect out = ids(i, 4, 12, 2, 3, 7)
//! launch places_with_barrier global=42,4,2 local=21,2,1 offset=1,2,3
//! expect out = ids(i, 42, 4, 21, 2, 1)
//! launch places global=336 local=12 offset=8589934500
//! expect out = ids(i, 336, 1, 12, 1, 1)
kernel void places(global int* out) {
    size_t index = 0;
    for (int d = 2; d >= 0; d--) index = index * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    out[index] = get_local_id(0) + 100 * get_local_id(1) + 1000 * get_local_id(2)
        + 10000 * get_group_id(0) + 1000000 * get_group_id(1) + 100000000 * get_group_id(2);
}

kernel void places_with_barrier(global int* out) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    places(out);
}

//! launch sizes global=8,6 local=4,2
//! arg out long[20]
//! expect out = [8, 4, 2, 0, 2, 6, 2, 3, 0, 2, 1, 1, 1, 0, 2, 1, 1, 1, 0, 2]
kernel void sizes(global long* out) {
    uint d = get_global_id(0);
    if (d > 3 || get_global_id(1) > 0) return;
    out += 5 * d;
    out[0] = get_global_size(d);
    out[1] = get_local_size(d);
    out[2] = get_num_groups(d);
    out[3] = d ? get_global_id(d) : 0;
    out[4] = get_work_dim();
}

//! launch chosen_groups global=600
//! arg out int[600]
//! expect out = i
kernel void chosen_groups(global int* out) {
    size_t i = get_group_id(0) * get_local_size(0) + get_local_id(0);
    out[get_global_id(0)] = get_num_groups(0) * get_local_size(0) == 600 ? i : -1;
}
