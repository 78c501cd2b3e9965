// Long loops of one work-item. Their iterations may run in vectors only where the indices really are consecutive.
#define WRAPPED (s & 1) * 4 + k % 4

//! launch in_private global=1
//! arg out uint[8]
//! arg b uint[400] = 1
//! arg m uint = 400
//! arg s uint = 1
//! expect out = if i == 0 { 100 } else { 0 }
kernel void in_private(global uint* out, global uint* b, uint m, uint s) {
    uint t[8] = {0};
    for (uint k = 0; k < m; k++) t[WRAPPED] += b[k];
    out[0] = t[(s & 1) * 4];
}

//! launch in_local global=1
//! expect out = if i == 0 { 100 } else { 0 }
kernel void in_local(global uint* out, global uint* b, uint m, uint s) {
    local uint t[8];
    t[4] = 0;
    for (uint k = 0; k < m; k++) t[WRAPPED] += b[k];
    out[0] = t[4];
}

//! launch in_constant global=1
//! expect out = if i == 0 { 2600 } else { 0 }
kernel void in_constant(global uint* out, global uint* b, uint m, uint s) {
    constant uint key[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    uint t = 0;
    for (uint k = 0; k < m; k++) t += key[WRAPPED] * b[k];
    out[0] = t;
}

//! launch in_global global=1
//! expect out = if i < 4 { 0 } else { 100 }
kernel void in_global(global uint* out, global uint* b, uint m, uint s) {
    for (uint k = 0; k < m; k++) out[WRAPPED] += b[k];
}

//! fn total(m) { let sum = 7; for k in 0..m { sum += (k * 37 % 101) * (3 * k + 1); } sum }
//! launch reductions global=1
//! arg out int[3]
//! arg b int[203] = i * 37 % 101
//! arg m int = 203
//! expect out = [total(203), 100, 0]
//! launch reductions global=1 strict
//! arg m int = 9
//! expect out = [total(9), 94, 0]
kernel void reductions(global int* out, global int* b, int m) {
    int sum = 7, most = -1, all = -1;
    for (int k = 0, weight = 1; k < m; k++, weight += 3) {
        sum += b[k] * weight;
        most = max(most, b[k]);
        all &= b[k];
    }
    out[0] = sum, out[1] = most, out[2] = all;
}

//! launch reversed global=1
//! arg out int[203]
//! arg m int = 203
//! expect out = (202 - i) * 37 % 101 + i
kernel void reversed(global int* out, global int* b, int m) {
    for (int k = m - 1; k >= 0; k--) out[k] = b[m - 1 - k] + k;
}

// Each distance carries a value from one iteration to a later one, or doesn't.
//! launch overlapping global=1
//! arg b int[300] = 1
//! arg m int = 200
//! arg distance int = 1
//! expect b = if i <= 200 { i + 1 } else { 1 }
//! launch overlapping global=1
//! arg distance int = 7
//! expect b = if i < 207 { i / 7 + 1 } else { 1 }
//! launch overlapping global=1
//! arg distance int = 31
//! expect b = if i < 231 { i / 31 + 1 } else { 1 }
//! launch overlapping global=1
//! arg distance int = 64
//! expect b = if i < 264 { i / 64 + 1 } else { 1 }
//! launch overlapping global=1
//! arg distance int = 0
//! expect b = if i < 200 { 2 } else { 1 }
kernel void overlapping(global int* b, int m, int distance) {
    for (int k = 0; k < m; k++) b[k + distance] = b[k] + 1;
}

//! launch past_a_fixed_place global=1
//! arg distance int = 50
//! expect b = if i <= 50 { 2 } else if i < 200 { 3 } else { 1 }
//! launch past_a_fixed_place global=1
//! arg distance int = 200
//! expect b = if i < 200 { 2 } else { 1 }
kernel void past_a_fixed_place(global int* b, int m, int distance) {
    for (int k = 0; k < m; k++) b[k] += b[distance];
}

// The limit lies behind the start, so the distance to it wraps around to 96.
//! launch once global=1
//! arg m int = -2147483600
//! arg distance int = 2147483600
//! expect b = if i == 0 { 2 } else { 1 }
kernel void once(global int* b, int m, int distance) {
    int k = distance, at = 0;
    do b[at++]++; while (++k < m);
}
