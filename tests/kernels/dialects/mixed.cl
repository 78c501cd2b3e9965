// Built-ins with mixed argument types give what the clean form gives.

//! launch floats global=40
//! arg f float[40] = 0.37 * (i - 20)
//! arg same int[40]
//! expect same = 0x7ff
kernel void floats(global float* f, global int* same) {
    int i = get_global_id(0);
    float x = f[i];
    double d = x + 1e-9;
    same[i] = (max(x, 0) == max(x, 0.0f)) | (pow(fabs(x), 2.5) == pow(fabs(x), 2.5f)) << 1 |
              (clamp(x, 0, 1.0) == clamp(x, 0.0f, 1.0f)) << 2 | (fmax(x, d) == d) << 3 |
              (sqrt(i) == sqrt((double)i)) << 4 | (pow(d, 3.0f) == pow(d, 3.0)) << 5 |
              (mix(x, 1, 0.25) == mix(x, 1.0f, 0.25f)) << 6 | (max(i, 0.5) == max((double)i, 0.5)) << 7 |
              (max(max(x, 1), max(2, x)) == max(x, 2.0f)) << 8 | (max((float2)x, 1).y == max(x, 1.0f)) << 9 |
              (sizeof(pow(x, 2.0)) == 4 && sizeof(max((char)i, (char)1)) == 1) << 10;
}

//! launch integers global=40
//! arg out long[200]
//! arg width uint = 10
//! expect out = let n = i / 5; [max(min(n - 20, 9), 0), n, (n >> 1) | ((n & 1) << 31), 0xffffffff, 1][i % 5]
kernel void integers(global long* out, uint width) {
    int i = get_global_id(0), calls = 0;
    out[5 * i] = clamp(i - 20, 0, width - 1);
    out[5 * i + 1] = min(i, get_global_size(0));
    out[5 * i + 2] = rotate((uint)i, 31);
    out[5 * i + 3] = min(width, 5) - 6;
    out[5 * i + 4] = (max(calls++, width), calls);
}

//! launch wide_atomics global=40
//! arg cells long[3] = [1 << 40, 0xffffffff, 0]
//! arg narrow int[1]
//! expect cells = [-(39 << 32), 0xffffffff + 40, 40]
//! expect narrow = 40
kernel void wide_atomics(global long* cells, global int* narrow) {
    atomic_min(cells, -(long)get_global_id(0) * (1L << 32));
    atomic_add(cells + 1, 1);
    atomic_inc((global ulong*)cells + 2);
    atomic_inc(narrow);
}
