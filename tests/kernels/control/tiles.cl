// Work-items run in another order than by rows: along another dimension of their group, or in tiles.

kernel void mirrors_its_tile(global const int* in, global int* out, int width) {
    local int tile[24][8];
    int row = get_local_id(0), column = get_local_id(1), at = get_global_id(0) * width + get_global_id(1);
    tile[row][column] = in[at] + 10000 * get_group_id(1);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[at] = tile[23 - row][7 - column];
}
//! fn mirrored(i) { let row = i / 16; let column = i % 16; (row / 24 * 24 + 23 - row % 24) * 16 + (column ^ 7) + column / 8 * 10000 }
//! launch mirrors_its_tile global=48,16 local=24,8
//! arg in int[768] = i
//! arg out int[768]
//! arg width int = 16
//! expect out = mirrored(i)
//! launch mirrors_its_tile global=48,16 local=24,8
//! arg out int[767]
//! expect out = mirrored(i)
//! report write to out[767], which has 767 elements, by work-item (47, 15, 0)

kernel void transposes(global const int* in, global int* out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    out[x * height + y] += in[y * width + x];
}
//! launch transposes global=70,101
//! arg in int[7070] = i
//! arg out int[7070]
//! arg width int = 70
//! arg height int = 101
//! expect out = i % 101 * 70 + i / 101
//! launch transposes global=70,101
//! arg in int[7069] = i
//! expect out = if i == 7069 { 0 } else { i % 101 * 70 + i / 101 }
//! report read of in[7069], which has 7069 elements, by work-item (69, 100, 0)
