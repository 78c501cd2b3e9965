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
