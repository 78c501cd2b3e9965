// Loops whose checks are hoisted. Each launch either just fits, or just fails to.

kernel void window(global const int* in, global int* out, int first, int step, int count) {
    int i = get_global_id(0), sum = 0;
    for (int k = 0; k < count; k++) sum += in[i + first + k * step];
    out[i] = sum;
}
//! launch window global=96
//! arg in int[105] = 1
//! arg out int[96]
//! arg first int = 0
//! arg step int = 1
//! arg count int = 10
//! expect out = 10
//! launch window global=96
//! arg count int = 11
//! expect out = if i == 95 { 10 } else { 11 }
//! report line 5: read of in[105], which has 105 elements, by work-item (95, 0, 0)
//! launch window global=96
//! arg first int = 9
//! arg step int = -1
//! expect out = if i == 0 { 10 } else { 11 }
//! report read of in[-1], which has 105 elements, by work-item (0, 0, 0)
//! launch window global=96
//! arg step int = 1073741824
//! arg count int = 5
//! expect out = 2
//! report read of in[1073741833]

// The counter steps over its limit, wraps around, and meets it later.
kernel void misses_its_limit(global int* out, uint limit) {
    global int* next = out + get_global_id(0);
    for (uint k = 0; k != limit; k += 0x600000, next += 64) *next = 1;
}
//! launch misses_its_limit global=64
//! arg out int[640]
//! arg limit uint = 0x2000000
//! expect out = 1
//! report write to out[640]

kernel void along_a_row(global const int* in, global int* out, int width) {
    int y = get_global_id(0);
    for (int x = 0; x <= width; x++) out[y * width + x] = in[y * width + x] + 1;
}
//! launch along_a_row global=20 one-lane
//! arg in int[1001] = i
//! arg out int[1000]
//! arg width int = 50
//! expect out = i + 1
//! report write to out[1000], which has 1000 elements, by work-item (19, 0, 0)

kernel void shifts_in_place(global int* to, global const int* from, int count) {
    for (int x = 0; x < count; x++) to[x + 1] = from[x] + 1;
}
//! launch shifts_in_place global=1
//! arg to int[200]
//! arg from same to
//! arg count int = 199
//! expect to = i

kernel void insertion_sort(global int* out, int count) {
    int id = get_global_id(0), sorted[12];
    for (int i = 0; i < count; i++) {
        int value = (id + i * 5) % 12, j = i;
        for (; j > 0 && sorted[j - 1] > value; j--) sorted[j] = sorted[j - 1];
        sorted[j] = value;
    }
    out[id] = sorted[id % 12];
}
//! launch insertion_sort global=100
//! arg out int[100]
//! arg count int = 12
//! expect out = i % 12
