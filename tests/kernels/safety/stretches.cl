// Kernels without loops, whose checks are made once for a stretch of vectors. Each launch either just fits, or just
// fails to.

kernel void shifted(global const int* in, global int* out, int from, int to) {
    int i = get_global_id(0);
    out[i + to] = in[i + from] + 1;
}
//! launch shifted global=256
//! arg in int[259] = i
//! arg out int[256]
//! arg from int = 3
//! arg to int = 0
//! expect out = i + 4
//! launch shifted global=256
//! arg from int = 4
//! expect out = if i == 255 { 1 } else { i + 5 }
//! report read of in[259], which has 259 elements, by work-item (255, 0, 0)
//! launch shifted global=256
//! arg from int = -1
//! expect out = if i == 0 { 1 } else { i }
//! report read of in[-1], which has 259 elements, by work-item (0, 0, 0)
//! launch shifted global=256
//! arg from int = 0
//! arg to int = 1
//! expect out = i
//! report write to out[256], which has 256 elements, by work-item (255, 0, 0)
//! launch shifted global=256
//! arg to int = 2147483600
//! expect out = 0
//! report write to out[2147483600]

kernel void mirrored(global const int* in, global int* out, int last) {
    int i = get_global_id(0);
    out[last - i] = in[i];
}
//! launch mirrored global=256
//! arg in int[256] = i
//! arg out int[256]
//! arg last int = 255
//! expect out = 255 - i
//! launch mirrored global=256
//! arg last int = 254
//! expect out = if i == 255 { 0 } else { 254 - i }
//! report write to out[-1], which has 256 elements, by work-item (255, 0, 0)
//! launch mirrored global=256
//! arg last int = 256
//! expect out = if i == 0 { 0 } else { 256 - i }
//! report write to out[256], which has 256 elements, by work-item (0, 0, 0)

// A vector's load covers the gap behind its last lane, which the last vector lacks.
kernel void every_other(global const int* in, global int* out) {
    int i = get_global_id(0);
    out[i] = in[2 * i];
}
//! launch every_other global=256
//! arg in int[511] = i
//! arg out int[256]
//! expect out = 2 * i
//! launch every_other global=256
//! arg in int[510] = i
//! expect out = if i == 255 { 0 } else { 2 * i }
//! report read of in[510], which has 510 elements, by work-item (255, 0, 0)

kernel void one_for_each_row(global const int* rows, global int* out) {
    int x = get_global_id(0), y = get_global_id(1);
    out[y * 128 + x] = rows[y] + x;
}
//! launch one_for_each_row global=128,3
//! arg rows int[2] = 1000
//! arg out int[384]
//! expect out = i % 128 + if i < 256 { 1000 } else { 0 }
//! report read of rows[2], which has 2 elements, by work-item (0, 2, 0)

// The index wraps around into the buffer, at a vector's border or inside one.
kernel void wraps_in(global int* out, uint first) {
    uint i = get_global_id(0) + first;
    out[i] = 1;
}
//! launch wraps_in global=256
//! arg out int[256]
//! arg first uint = 0xffffffc0
//! expect out = if i < 192 { 1 } else { 0 }
//! report write to out[4294967232]
//! launch wraps_in global=256
//! arg first uint = 0xffffffc3
//! expect out = if i < 195 { 1 } else { 0 }
//! report write to out[4294967235]
