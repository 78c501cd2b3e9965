constant int TABLE[4] = {1, 2, 3, 4};

//! launch constant_index global=16
//! arg out int[16] = -1
//! expect out = 1
//! report constant_index, line 9: write to cells[9], which has 4 elements
kernel void constant_index(global int* out) {
    int cells[4], index = 9, unset;
    cells[index] = 5;
    out[get_global_id(0)] = cells[index] + cells[1] + TABLE[index] + unset + 1;
}

//! launch private_neighbours global=16
//! expect out = if i < 4 { 50 + i } else { 0 }
//! report write to cells[4], which has 4 elements, by work-item (4, 0, 0)
kernel void private_neighbours(global int* out) {
    int i = get_global_id(0), cells[4], others[4];
    cells[i] = 50 + i;
    out[i] = cells[i] + others[i % 4];
}

//! launch tables global=16
//! expect out = if i < 4 { i + 1 } else { 0 }
//! report read of TABLE[4], which has 4 elements
kernel void tables(global int* out) { out[get_global_id(0)] = TABLE[get_global_id(0)]; }

//! launch local_memory global=8,2 local=8,2
//! arg given local 40
//! expect out = if i < 10 { 3 } else if i < 12 { 1 } else { 0 }
//! report which has
kernel void local_memory(global int* out, local int* given) {
    local int own[12];
    int i = 8 * get_local_id(1) + get_local_id(0);
    own[i] = 1;
    given[i] = 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = own[i] + given[i];
}

int no_return(int x) { if (x > 3) return x; }
int never(int x) { if (x > 3) return x; __builtin_unreachable(); }

//! launch unreachable_paths global=16
//! expect out = if i > 3 { 2 * i } else { 0 }
//! report line 41: code marked unreachable is reached, by work-item (0, 0, 0)
kernel void unreachable_paths(global int* out) {
    out[get_global_id(0)] = no_return(get_global_id(0)) + never(get_global_id(0));
}

//! launch traps global=16
//! report __builtin_trap is called, by work-item (5, 0, 0)
//! fails
kernel void traps() { if (get_global_id(0) == 5) __builtin_trap(); }

//! launch prints global=16
//! prints 3 odd 1.5,3.0
//! prints 12 even 6.0,12.0
kernel void prints() {
    int i = get_global_id(0);
    if (i % 9 == 3) printf("%d %s %.1v2hlf\n", i, i % 2 ? "odd" : "even", (float2)(i / 2.0f, i));
}

// A counter's bound proves the first loop's accesses, and must not prove the second's.
//! launch counters global=16
//! expect out = 2 * 780
//! report read of cells[40], which has 40 elements
kernel void counters(global int* out) {
    int cells[40], sum = 0;
    for (int k = 0; k < 40; k++) cells[k] = k + out[get_global_id(0)] + 1;
    for (int k = 0; k < 41; k++) sum += cells[k];
    for (uchar k = 0; k < 40; k++) sum += cells[k & 63];
    out[get_global_id(0)] = sum;
}

kernel void from_a_table(global const int* first, global const int* second, global int* out, int shift) {
    int i = get_global_id(0);
    global const int* table[] = {first, second, 0};
    out[i] = table[i % shift][i];
}
//! launch from_a_table global=100
//! arg first int[100] = i
//! arg second int[100] = -i
//! arg out int[100]
//! arg shift int = 2
//! expect out = if i % 2 == 0 { i } else { -i }
//! launch from_a_table global=100
//! arg shift int = 3
//! expect out = [i, -i, 0][i % 3]
//! report which lies in none of the kernel's objects

//! launch two_subscripts global=64 local=64
//! arg out int[64]
//! expect out = i % 4 * 16 + i / 4 + if i % 4 < 3 { i % 4 * 16 + i / 4 + 16 } else { 0 }
//! report two_subscripts, line
kernel void two_subscripts(global int* out) {
    local int tile[4][16];
    int l = get_local_id(0);
    tile[l / 16][l % 16] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    local int* own = &tile[l % 4][l / 4];
    out[l] = own[0] + own[16];
}
