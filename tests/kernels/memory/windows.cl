// Loads from local memory whose lanes are neighbours but no run, and so are permuted from a window.

//! launch clamped global=16,16 local=16,16
//! arg out int[256]
//! arg first int = 1
//! arg last int = 15
//! expect out = let x = i % 16; 1000 * (i - x + max(x - 1, 1)) + i - x + min(x + 1, 15)
kernel void clamped(global int* out, int first, int last) {
    local int tile[16][16];
    int x = get_local_id(0), y = get_local_id(1);
    tile[y][x] = 16 * y + x;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[16 * y + x] = 1000 * tile[y][max(x - 1, first)] + tile[y][min(x + 1, last)];
}

// The last lane of a ring lies before the window.
//! launch ring global=32 local=32
//! arg out int[32] = -1
//! arg row local 64
//! arg length int = 32
//! expect out = if i % 5 == 0 { -1 } else { (i + 1) % 32 - 9 }
kernel void ring(global int* out, local short* row, int length) {
    int x = get_local_id(0);
    row[x] = x - 9;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x % 5 != 0) out[x] = row[x + 1 < length ? x + 1 : 0];
}

//! launch butterfly global=64 local=64
//! arg out int[384]
//! arg keys local 256
//! expect out = 3 * ((i % 64) ^ (1 << (i / 64)))
kernel void butterfly(global int* out, local int* keys) {
    uint lid = get_local_id(0);
    keys[lid] = 3 * lid;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bit = 0; 1 << bit < get_local_size(0); bit++) out[64 * bit + lid] = keys[lid ^ (1 << bit)];
}

// A lane that is in the window but behind the array reads 0, and not the array that follows.
//! launch beyond_the_end global=32 local=32
//! arg out int[32]
//! arg a local 128
//! arg b local 128
//! arg last int = 32
//! expect out = if i < 31 { i + 1 + 7 } else { 7 }
//! report a[32]
kernel void beyond_the_end(global int* out, local int* a, local int* b, int last) {
    int x = get_local_id(0);
    a[x] = x, b[x] = 7;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[x] = a[min(x + 1, last)] + b[x];
}

//! launch before_the_start global=32 local=32
//! arg out int[32]
//! arg a local 128
//! arg b local 128
//! arg first int = -1
//! expect out = if i > 0 { i - 1 + 7 } else { 7 }
//! report b[-1]
kernel void before_the_start(global int* out, local int* a, local int* b, int first) {
    int x = get_local_id(0);
    a[x] = 7, b[x] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[x] = a[x] + b[max(x - 1, first)];
}
