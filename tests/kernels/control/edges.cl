// What holds for most vectors, and fails in one lane of a few: at an edge, or where an index wraps.

kernel void compares(global int* out, int first, int limit) {
    int i = get_global_id(0), x = first + i, y = 50 - i;
    out[i] = (x < limit) | ((uint)x >= (uint)limit) << 1 | (x == limit) << 2 | (y > limit) << 3 | (x + 5 > i) << 4;
}
//! fn signed(x) { ((x + 0x80000000) & 0xffffffff) - 0x80000000 }
//! fn bit(truth, place) { if truth { 1 << place } else { 0 } }
//! fn compared(i, first, limit) { let x = signed(first + i); bit(x < limit, 0) + bit((x & 0xffffffff) >= (limit & 0xffffffff), 1) + bit(x == limit, 2) + bit(50 - i > limit, 3) + bit(signed(x + 5) > i, 4) }
//! launch compares global=600
//! arg out int[600]
//! arg first int = -100
//! arg limit int = 27
//! expect out = compared(i, -100, 27)
//! launch compares global=600
//! arg first int = 2147483400
//! arg limit int = -300
//! expect out = compared(i, 2147483400, -300)

kernel void clamps(global const int* in, global int* out, int shift, int width) {
    int x = get_global_id(0), left = x == 0 ? width - 1 : x - 1;
    out[x] = in[clamp(x + shift, 0, width - 1)] + 1000 * in[left] + 1000000 * in[min((uint)(x + shift), 300u)];
}
//! fn clamped(i, shift) { max(0, min(i + shift, 599)) + 1000 * ((i + 599) % 600) + 1000000 * min((i + shift) & 0xffffffff, 300) }
//! launch clamps global=600
//! arg in int[600] = i
//! arg shift int = -70
//! arg width int = 600
//! expect out = clamped(i, -70)
//! launch clamps global=600
//! arg shift int = 129
//! expect out = clamped(i, 129)

kernel void divides(global int* out, global uint* bits, int first, int width) {
    int i = get_global_id(0), x = first + 3 * i, quotient = x / width, rest = (x + 1) % width;
    uint mixed = (uint)x / (uint)width + (uint)(x + 2) % (uint)width + (x >> 7) + (x & 255) + (x & ~511);
    out[i] = 10000 * quotient + rest;
    bits[i] = mixed;
}
//! fn divided(x, width) { 10000 * (x / width) + (x + 1) % width }
//! fn mixed(x, width) { let all = 0xffffffff; ((x & all) / (width & all) + ((x + 2) & all) % (width & all) + (x >> 7) + (x & 255) + (x & -512)) & all }
//! launch divides global=600
//! arg bits uint[600]
//! arg first int = -700
//! arg width int = 301
//! expect out = divided(3 * i - 700, 301)
//! expect bits = mixed(3 * i - 700, 301)
//! launch divides global=600
//! arg width int = -301
//! expect out = divided(3 * i - 700, -301)
//! expect bits = mixed(3 * i - 700, -301)
//! launch divides global=600
//! arg width int = 1
//! expect out = divided(3 * i - 700, 1)
//! expect bits = mixed(3 * i - 700, 1)

// Nothing that has had an effect may run again, whichever branch it is in.
kernel void counts_once(global int* runs, global const int* in, global int* out, int limit) {
    int i = get_global_id(0);
    if (in[i] % 3 == 0) runs[i]++;
    else out[i] += i < limit ? in[i + 9] : 7;
}
//! launch counts_once global=600
//! arg runs int[600]
//! arg limit int = 333
//! expect runs = bit(i % 3 == 0, 0)
//! expect out = if i % 3 == 0 { 0 } else if i < 333 { i + 9 } else { 7 }

kernel void counts_once_in_a_loop(global int* runs, global const int* in, global int* out, int limit) {
    int i = get_global_id(0), sum = 0;
    for (int k = 0; k < limit; k++) {
        runs[600 * k + i]++;
        sum += in[in[i] + 100 * k];
    }
    out[i] = sum;
}
//! launch counts_once_in_a_loop global=600
//! arg runs int[3000]
//! arg limit int = 5
//! expect runs = 1
//! expect out = { let sum = 0; for k in 0..5 { if i + 100 * k < 600 { sum += i + 100 * k } } sum }
//! report which has 600 elements

// A few lanes take a built-in's rare branch, before and after an effect.
kernel void rare_angles(global const float* angles, global float* sums) {
    int i = get_global_id(0);
    sums[i] += sin(angles[i]) + cos(angles[i]) + cos(angles[599]);
    sums[i] += sin(2 * angles[599 - i]);
}
//! fn angle(i) { if i % 97 == 96 { 1048576.0 * i } else { i / 8.0 } }
//! launch rare_angles global=600
//! arg angles float[600] = angle(i)
//! arg sums float[600] = 1.0
//! expect sums within 1e-5 = 1.0 + sin(angle(i)) + cos(angle(i)) + cos(angle(599)) + sin(2.0 * angle(599 - i))
