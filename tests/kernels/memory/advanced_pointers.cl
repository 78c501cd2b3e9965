// Pointers that loops advance, which the compiler rewrites as a base and a displacement.

//! launch window global=40,3
//! arg in int[600] = i
//! arg out int[120]
//! arg width int = 50
//! arg side int = 3
//! expect out = 9 * (i / 40 * 50 + i % 40 + 51) * 1000 + i / 40 * 50 + i % 40 + 150
kernel void window(global const int* in, global int* out, int width, int side) {
    int x = get_global_id(0), y = get_global_id(1), sum = 0;
    global const int* next = in + (y * width + x);
    for (int row = 0; row < side; row++, next -= side - width)
        for (int column = 0; column < side; column++) sum += *next++;
    out[y * 40 + x] = sum * 1000 + *next;
}

//! launch own_count global=70
//! arg in int[600] = i
//! arg out int[70]
//! arg pitch int = 9
//! expect out = (i % 5 * (i + 9) + 9 * (i % 5) * (i % 5 - 1) / 2) * 1000 + i + 9 + i % 5 * 9
kernel void own_count(global const int* in, global int* out, int pitch) {
    int i = get_global_id(0), sum = 0;
    global const int* next = in + (i + pitch);
    for (int k = 0; k < i % 5; k++, next += pitch) sum += *next;
    out[i] = sum * 1000 + *next;
}

//! launch new_base global=70
//! arg in int[600] = i
//! arg out int[70]
//! arg count int = 3
//! expect out = (i + 3) + (2 * (i + 3) + 3) + (4 * (i + 3) + 9)
kernel void new_base(global const int* in, global int* out, int count) {
    int i = get_global_id(0), sum = 0;
    global const int* next = in + (i + count);
    for (int k = 0; k < count; k++) {
        sum += *next;
        next += *next;
        next += count;
    }
    out[i] = sum;
}

//! launch past_the_end global=64
//! arg in int[191] = 1
//! arg out int[64]
//! arg pitch int = 64
//! expect out = if i == 63 { 1 } else { 2 }
//! report in[191]
kernel void past_the_end(global const int* in, global int* out, int pitch) {
    int i = get_global_id(0), sum = 0;
    global const int* next = in + (i + pitch);
    for (int k = 0; k < pitch / 32; k++, next += pitch) sum += *next;
    out[i] = sum;
}
