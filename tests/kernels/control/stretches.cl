// Kernels without loops, whose guards are tested once for a stretch of vectors. Each guard fails somewhere in a row.

kernel void compares(global int* out, int up, int down) {
    int i = get_global_id(0);
    out[i] += 1;
    if (i < up) out[i] += 10;
    if (1000 - i == down) out[i] += 100;
}
//! launch compares global=500
//! arg out int[500]
//! arg up int = 192
//! arg down int = 680
//! expect out = 1 + if i < 192 { 10 } else { 0 } + if i == 320 { 100 } else { 0 }
//! launch compares global=500
//! arg up int = 191
//! arg down int = 681
//! expect out = 1 + if i < 191 { 10 } else { 0 } + if i == 319 { 100 } else { 0 }
//! launch compares global=500
//! arg up int = 193
//! arg down int = 679
//! expect out = 1 + if i < 193 { 10 } else { 0 } + if i == 321 { 100 } else { 0 }

kernel void compares_across_the_wrap(global int* out, uint first) {
    uint i = get_global_id(0);
    out[i] = ((int)(first + i) < 5) + 2 * (first - i > 7u);
}
//! launch compares_across_the_wrap global=500
//! arg out int[500]
//! arg first uint = 0x7fffff00
//! expect out = if i < 256 { 2 } else { 3 }
//! launch compares_across_the_wrap global=500
//! arg first uint = 200
//! expect out = if i < 193 || i > 200 { 2 } else { 0 }

kernel void clamps(global const int* in, global int* out, int low, int high) {
    int i = get_global_id(0);
    out[i] = in[clamp(i, low, high)] + 1000 * in[clamp(499 - i, low, high)];
}
//! fn clamped(x, low, high) { max(low, min(x, high)) }
//! launch clamps global=500
//! arg in int[500] = i
//! arg out int[500]
//! arg low int = 64
//! arg high int = 383
//! expect out = clamped(i, 64, 383) + 1000 * clamped(499 - i, 64, 383)
//! launch clamps global=500
//! arg low int = 53
//! arg high int = 382
//! expect out = clamped(i, 53, 382) + 1000 * clamped(499 - i, 53, 382)

kernel void splits_bits(global int* out, int first) {
    int i = get_global_id(0), up = first + i, down = 1023 - up;
    out[i] = (up >> 7) + 10 * (down >> 8) + 100 * (up & 127);
}
//! launch splits_bits global=500
//! arg out int[500]
//! arg first int = 0
//! expect out = i / 128 + 10 * ((1023 - i) / 256) + 100 * (i % 128)
//! launch splits_bits global=500
//! arg first int = 1
//! expect out = (i + 1) / 128 + 10 * ((1022 - i) / 256) + 100 * ((i + 1) % 128)

// The divisors are -127, 0 and 127. What is computed ahead must not divide by 0, nor by another number.
kernel void divides(global int* out) {
    int x = get_global_id(0), y = get_global_id(1), divisor = 127 * (y - 1);
    if (divisor != 0) out[y * 500 + x] = (x - 100) / divisor * 1000 + (x - 100) % divisor;
}
//! fn split(x, by) { if by == 0 { 0 } else { x / by * 1000 + x % by } }
//! launch divides global=500,3
//! arg out int[1500]
//! expect out = split(i % 500 - 100, 127 * (i / 500 - 1))

// The first row would read before the buffer, but for its branch.
kernel void skips_a_branch(global const int* in, global int* out) {
    int x = get_global_id(0), y = get_global_id(1), i = y * 200 + x;
    if (y > 0) out[i] = in[i - 200];
}
//! launch skips_a_branch global=200,3
//! arg in int[400] = i + 1
//! arg out int[600]
//! expect out = max(0, i - 199)

// The lanes of one vector in the middle are uneven, and it starts again in the general version.
kernel void bails_out(global const int* skips, global int* out) {
    int i = get_global_id(0);
    if (__builtin_expect(skips[i], 0)) return;
    out[i] += 1;
}
//! launch bails_out global=500
//! arg skips int[500] = if i == 200 { 1 } else { 0 }
//! arg out int[500]
//! expect out = if i == 200 { 0 } else { 1 }
