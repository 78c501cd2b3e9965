//! stage transformed
//! safety sanitize
//! global 256 256
//! local 8 8
// One work-item of each group stores. These groups are packed, so their local ids are parts of one number.
kernel void k(global float* sums) {
    local float tile[8][8];
    int x = get_local_id(0), y = get_local_id(1);
    tile[y][x] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x == 0 && y == 3) sums[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = tile[1][2] + tile[y][y];
}
// CHECK-NOT: call Probe
// CHECK: return
