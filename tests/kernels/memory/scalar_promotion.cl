// Scalar promotion: a sum that the source keeps in memory stays in a register while its loop runs.

kernel void adds_up(global int2* totals, global const int* in, int count) {
    int i = get_global_id(0);
    for (int k = 0; k < count + i % 2; k++) totals[i] += (int2)(in[k], 1);
}
//! launch adds_up global=50
//! arg totals int[100] = i
//! arg in int[5] = 10
//! arg count int = 0
//! expect totals = i + [0, 0, 10, 1][i % 4]
//! launch adds_up global=51
//! arg count int = 4
//! expect totals = i + [40, 4, 50, 5][i % 4]
//! report totals[50], which has 50 elements

// The loop reads its own total under another name.
kernel void doubles(global int* totals, global const int* in, int count) {
    int i = get_global_id(0);
    for (int k = 0; k < count; k++) totals[i] += in[i];
}
//! launch doubles global=50
//! arg totals int[50] = i
//! arg in same totals
//! expect totals = 16 * i

// A total out of bounds reads as 0 in each iteration.
kernel void shows_its_total(global int* totals, global int* seen, int count) {
    int i = get_global_id(0), sum = 0;
    for (int k = 0; k < count; k++) sum += totals[i]++;
    seen[i] = sum;
}
//! launch shows_its_total global=51
//! arg totals int[50]
//! arg seen int[51]
//! expect totals = 4
//! expect seen = if i < 50 { 6 } else { 0 }
//! report totals[50]
