// Groups with more work-items than their local array has rows, so that a vector's inactive lanes lie behind it.

//! launch triangle global=64 local=32
//! arg out int[1458]
//! arg a local 2916
//! expect out = let row = i % 729 / 27; let col = i % 27; i % 729 + if col <= row && row % 3 != 1 { 1000 } else { 0 }
kernel void triangle(global int* out, local int* a) {
    int row = get_local_id(0);
    for (int i = row; i < 729; i += 32) a[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (row < 27 && row % 3 != 1)
        for (int col = 0; col <= row; col++) a[row * 27 + col] += 1000;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = row; i < 729; i += 32) out[get_group_id(0) * 729 + i] = a[i];
}

// An active lane behind the array reads 0, and not the array that follows.
//! launch one_row_too_many global=32 local=32
//! arg out int[32] = -1
//! arg a local 2916
//! arg b local 2916
//! expect out = if i < 27 { 27 * i + 26 + 7 } else if i == 27 { 7 } else { -1 }
//! report a[755]
kernel void one_row_too_many(global int* out, local int* a, local int* b) {
    int row = get_local_id(0);
    for (int i = row; i < 729; i += 32) a[i] = i, b[i] = 7;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (row <= 27) out[row] = a[row * 27 + 26] + b[row];
}
