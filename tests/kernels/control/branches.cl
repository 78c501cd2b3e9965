//! launch early_return global=128
//! arg out int[101] = -1
//! arg n int = 101
//! expect out = 3 * i
//! launch early_return global=128 unchecked
//! expect out = 3 * i
kernel void early_return(global int* out, int n) {
    int i = get_global_id(0);
    if (i >= n) return;
    out[i] = 3 * i;
}

//! launch nested global=101
//! arg in int[101] = (i * 7) % 13
//! expect out = let v = (i * 7) % 13; if v < 4 { if i % 2 == 0 { 100 } else { -1 } } else if v < 9 { v + 101 } else { -v }
kernel void nested(global int* out, global const int* in, int n) {
    int i = get_global_id(0), v = in[i];
    if (v < 4) {
        if (i % 2 == 0) out[i] = 100;
    } else if (v < 9) {
        if (n > 50) out[i] = v + n; else out[0] = 7;
    } else {
        out[i] = -v;
    }
}

//! launch cases global=101
//! expect out = [10, 21, 1, -1, 40, 50, 50][(i * 7) % 13 % 7]
kernel void cases(global int* out, global const int* in) {
    int i = get_global_id(0), sum = 0;
    switch (in[i] % 7) {
        case 0: out[i] = 10; break;
        case 1: sum = 20;
        case 2: out[i] = sum + 1; break;
        case 3: return;
        case 4: out[i] = 40; break;
        default: out[i] = 50;
    }
}

// No lane takes the branch, so its uniform store and its endless loop must not run.
//! launch untaken global=101
//! expect out = i
kernel void untaken(global int* out, global const int* in, int n) {
    int i = get_global_id(0);
    out[i] = i;
    if (in[i] > 100) {
        out[0] = in[n * 1000];
        for (;;) out[1] += n;
    }
}
