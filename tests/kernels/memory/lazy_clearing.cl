// A large private array is cleared only as far as earlier work-items have written it. Each must still find zeros.

// Work-items write further and further apart, and read where others have written.
//! launch scattered global=300
//! arg places int[300] = i * i % 2000
//! arg out int[300]
//! expect out = 7
kernel void scattered(global const int* places, global int* out) {
    int i = get_global_id(0), own[2000], sum = 0;
    own[places[i]] = 7;
    for (int k = 0; k < 2000; k++) sum += own[k];
    out[i] = sum;
}

// The loop's checks are hoisted, and it runs backwards.
//! launch counted global=200
//! arg n int = 900
//! arg out int[200]
//! expect out = if i % 70 == 0 { 900 } else { 0 }
kernel void counted(int n, global int* out) {
    int i = get_global_id(0), own[2000], sum = 0;
    if (i % 70 == 0)
        for (int k = n; k > 0; k--) own[k + 500] = 1;
    for (int k = 0; k < 2000; k++) sum += own[k];
    out[i] = sum;
}

// At two widths the array is not interleaved. A store that starts before it is partly inside, as is one at its end.
//! launch straddling global=200
//! arg places int[200] = [-2, 40, 598, 3][i / 50]
//! arg out int[200]
//! expect out = [2, 4, 2, 4][i / 50]
//! report write to own[-2]
kernel void straddling(global const int* places, global int* out) {
    int i = get_global_id(0), own[600], sum = 0;
    vstore4((int4)(1), 0, own + places[i]);
    for (int k = 0; k < 2400; k++) sum += ((char*)own)[k];
    out[i] = sum;
}
