//! launch patterns global=100
//! arg in int[400] = i
//! arg out int[100]
//! arg n int = 100
//! expect out = 3 * i + 1 + (399 - i) + (if i < 2 { 0 } else { i - 2 }) + (i + 37) % 100 + i / 100 + (i * i) % 400
//! launch patterns global=100 unchecked
//! expect out = 3 * i + 1 + (399 - i) + (if i < 2 { 0 } else { i - 2 }) + (i + 37) % 100 + i / 100 + (i * i) % 400
kernel void patterns(global const int* in, global int* out, int n) {
    int i = get_global_id(0);
    uint u = i;
    out[u] = in[3 * i + 1] + in[399 - i] + in[clamp(i - 2, 0, n)] + in[(i + 37) % n] + in[i / n] + in[i * i % 400];
}

//! launch gaps global=100
//! expect in = if i < 300 && i % 3 == 1 && i / 3 % 5 != 0 { -(i / 3) } else if i >= 300 { 399 - i } else { i }
kernel void gaps(global int* in) {
    int i = get_global_id(0);
    if (i % 5) in[3 * i + 1] = -i;
    in[399 - i] = i;
}

//! launch narrow global=100
//! arg bytes uchar[100] = 200 + i
//! arg shorts short[100] = 7
//! expect bytes = if i % 3 == 0 { 200 + i } else { 201 + i }
//! expect shorts = if i % 3 == 0 { 7 } else { -i }
kernel void narrow(global uchar* bytes, global short* shorts) {
    int i = get_global_id(0);
    if (i % 3) { bytes[i]++; shorts[i] = -i; }
}

// The index is evenly spaced until it wraps.
//! launch wrapping global=100
//! expect out = (i + 200) % 256
kernel void wrapping(global const int* in, global int* out) {
    uchar index = get_global_id(0) + 200;
    out[get_global_id(0)] = in[index];
}

//! launch transpose global=20,20
//! arg out int[400]
//! arg n int = 20
//! expect out = i % 20 * 20 + i / 20
kernel void transpose(global const int* in, global int* out, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    (out + y)[x * n] = (in + y * n)[x];
}

//! launch aliased global=100
//! arg out same in
//! expect in = if i < 100 { 2 * i + 1 } else { i }
kernel void aliased(global int* in, global int* out) {
    int i = get_global_id(0), before = in[i];
    out[i] = before + 1;
    out[i] = before + in[i];
}

// Across lanes, the loop is unrolled into wide loads; the last row ends past the buffer in the middle of one.
//! fn row_sum(from) { let sum = 0; for k in 0..11 { if from + k < 400 { sum += (from + k) * k; } } sum }
//! launch rows global=37 one-lane
//! arg out int[37]
//! arg n int = 11
//! expect out = row_sum(11 * i)
//! report read of in[400], which has 400 elements, by work-item (36, 0, 0)
kernel void rows(global const int* in, global int* out, int n) {
    int i = get_global_id(0), sum = 0;
    for (int k = 0; k < n; k++) sum += in[i * n + k] * k;
    out[i] = sum;
}

// The same where iterations depend on each other, with stores.
//! launch running_sums global=37
//! arg out int[407]
//! expect out = { let sum = 0; for k in i - i % 11..=i { if k < 400 { sum += k; } } sum }
//! report read of in[400], which has 400 elements, by work-item (36, 0, 0)
kernel void running_sums(global const int* in, global int* out, int n) {
    int i = get_global_id(0), sum = 0;
    for (int k = 0; k < n; k++) out[i * n + k] = sum += in[i * n + k];
}

// The first index wraps in the first work-item, and its neighbour is still read.
//! launch unsigned_neighbours global=37
//! arg out int[37]
//! arg in int[400] = i + 1
//! expect out = 22 * i + 1
//! report read of in[4294967295]
kernel void unsigned_neighbours(global const int* in, global int* out, uint n) {
    uint before = get_global_id(0) * n - 1;
    out[get_global_id(0)] = in[before] + in[before + 1];
}

// Lanes lie along dimension 1 here.
kernel void row_first(global int* out, int width) {
    int row = get_global_id(0), column = get_global_id(1);
    out[row * width + column] = 1000 * row + column;
}
//! launch row_first global=9,70
//! arg out int[630]
//! arg width int = 70
//! expect out = 1000 * (i / 70) + i % 70
//! launch row_first global=9,70
//! arg out int[629]
//! report write to out[629], which has 629 elements, by work-item (8, 69, 0)

kernel void long_vectors(global const uchar16* bytes, global uchar16* brighter) {
    brighter[get_global_id(0)] = add_sat(bytes[get_global_id(0)], (uchar16)40);
}
//! launch long_vectors global=37
//! arg bytes uchar[590] = i % 256
//! arg brighter uchar[592]
//! expect brighter = if i < 590 { min(i % 256 + 40, 255) } else { 40 }
//! report read of bytes[36]

// LLVM knows that these indices are small, which must not make it take two of them for one.
constant int SQUARES[10] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81};
kernel void small_indices(global const uint* in, global int* out) {
    int i = get_global_id(0);
    out[i] = SQUARES[min(in[i], 9u)] + in[min(in[i], 9u)];
}
//! launch small_indices global=100
//! arg in uint[100] = i % 13
//! arg out int[100]
//! expect out = min(i % 13, 9) * (min(i % 13, 9) + 1)
//! launch small_indices global=100 unchecked
//! expect out = min(i % 13, 9) * (min(i % 13, 9) + 1)
