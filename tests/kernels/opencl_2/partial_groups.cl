//! options -cl-std=CL2.0
//! fn sizes(id, all, side) { side * 1000 + (all + side - 1) / side * 100 + id / side * 10 + min(side, all - id / side * side) }

int sizes(int d) { return get_enqueued_local_size(d) * 1000 + get_num_groups(d) * 100 + get_group_id(d) * 10 + get_local_size(d); }

//! launch ids global=11,7,3 local=4,3,2 offset=5,6,7
//! arg out long[231]
//! expect out = (sizes(i / 77, 3, 2) * 10000 + sizes(i / 11 % 7, 7, 3)) * 10000 + sizes(i % 11, 11, 4)
kernel void ids(global long* out) { out[get_global_linear_id()] = (sizes(2) * 10000L + sizes(1)) * 10000 + sizes(0); }

//! launch mirrored global=100 local=64
//! arg out long[100]
//! expect out = if i < 64 { 63 - i } else { 163 - i }
//! launch mirrored global=100 local=128
//! expect out = 99 - i
kernel void mirrored(global long* out) {
    local int t[128];
    t[get_local_linear_id()] = get_global_id(0);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = t[get_local_size(0) - 1 - get_local_id(0)];
}

//! launch ignores_groups global=100 local=64
//! expect out = 100
kernel void ignores_groups(global long* out) { out[get_global_id(0)] = get_global_size(0); }
