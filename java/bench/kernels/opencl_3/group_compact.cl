// Each group moves its positive values to the front of its part, and says how many those are.
kernel void group_compact(global const int* in, global int* out, global int* counts) {
    int value = in[get_global_id(0)], is_kept = value > 0;
    int place = work_group_scan_exclusive_add(is_kept), count = work_group_reduce_add(is_kept);
    if (is_kept) out[get_group_id(0) * get_local_size(0) + place] = value;
    if (get_local_id(0) == 0) counts[get_group_id(0)] = count;
}
