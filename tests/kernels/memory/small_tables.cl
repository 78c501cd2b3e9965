// Constant tables that are small enough to be permuted in registers, and arrays that unrolling turns into registers.

#define FOUR(n) (n) * 7 - 90, (n + 1) * 7 - 90, (n + 2) * 7 - 90, (n + 3) * 7 - 90
#define TWELVE(n) FOUR(n), FOUR(n + 4), FOUR(n + 8)
constant int five[] = {FOUR(0), -62};
constant char chars[] = {TWELVE(0), TWELVE(12), FOUR(24), 106};
constant short shorts[] = {TWELVE(0), TWELVE(12), TWELVE(24), TWELVE(36), TWELVE(48), FOUR(60)};
constant int pairs[][2] = {FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16)};

//! launch look_up global=150
//! arg in int[150] = i * 37 % 101
//! arg out int[600]
//! expect out = let k = i % 150 * 37 % 101; [k % 5, k % 29, k % 64, k % 10 * 2 + 1][i / 150] * 7 - 90
kernel void look_up(global const int* in, global int* out) {
    int i = get_global_id(0), k = in[i];
    out[i] = five[k % 5];
    out[150 + i] = chars[k % 29];
    out[300 + i] = shorts[k % 64];
    out[450 + i] = pairs[k % 10][1];
}

//! launch some_lanes global=150
//! arg in int[150] = if i == 77 { 5 } else { i * 37 % 11 - 6 }
//! arg out int[150] = 1
//! expect out = let k = i * 37 % 11 - 6; if i == 77 { 0 } else if k >= 0 { k * 7 - 90 } else { 1 }
//! report five[5]
kernel void some_lanes(global const int* in, global int* out) {
    int i = get_global_id(0);
    if (in[i] >= 0) out[i] = five[in[i]];
}

//! launch sorted_backwards global=50
//! arg in int[250] = (i % 5 * 3 + i / 5) % 5 + i / 5
//! arg out int[250]
//! expect out = 4 - i % 5 + i / 5
kernel void sorted_backwards(global const int* in, global int* out) {
    int held[5], order[] = {4, 3, 2, 1, 0}, first = 5 * get_global_id(0);
    for (int i = 0; i < 5; i++) held[i] = in[first + i];
    for (int a = 0; a < 4; a++)
        for (int b = a + 1; b < 5; b++)
            if (held[b] < held[a]) {
                int less = held[b];
                held[b] = held[a], held[a] = less;
            }
    for (int i = 0; i < 5; i++) out[first + i] = held[order[i]];
}
