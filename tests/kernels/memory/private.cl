constant int PRIMES[5] = {2, 3, 5, 7, 11};

//! launch sorts global=45
//! arg out int[45]
//! arg n int = 9
//! expect out = let least = 99; for k in 0..9 { let v = (i * k + 5 * k + i) % 17; if v < least { least = v; } } least + [2, 3, 5, 7, 11][i % 5]
kernel void sorts(global int* out, int n) {
    int i = get_global_id(0), keys[16];
    for (int k = 0; k < n; k++) {
        int key = (i * k + 5 * k + i) % 17, place = k;
        for (; place > 0 && keys[place - 1] > key; place--) keys[place] = keys[place - 1];
        keys[place] = key;
    }
    out[i] = keys[0] + PRIMES[i % 5];
}

//! launch mixed_widths global=45
//! expect out = 0x01010101 + (i << (8 * (i % 4)))
kernel void mixed_widths(global int* out, int n) {
    int i = get_global_id(0);
    union { int words[3]; uchar bytes[12]; } both = {{0, 0x01010101, 0}};
    both.bytes[4 + i % 4] += i;
    out[i] = both.words[n - 8];
}

void add(int* target, int amount) { *target += amount; }

//! launch chosen_pointers global=45
//! arg other int[45] = 1000
//! expect out = if i % 2 == 1 { 1 + i + 20 } else { 0 }
//! expect other = if i % 2 == 1 { 1000 } else { 1000 + 1 + 10 * (2 + i) }
kernel void chosen_pointers(global int* out, global int* other) {
    int i = get_global_id(0), a = 1, b = 2;
    add(i % 2 ? &a : &b, i);
    (i % 2 ? out : other)[i] += a + 10 * b;
}

//! launch stored_pointers global=45
//! expect out = if i % 2 == 0 { 5 + i % 3 } else { 0 }
//! expect other = if i % 2 == 0 { 1000 } else { 5 + i % 3 }
kernel void stored_pointers(global int* out, global int* other) {
    int i = get_global_id(0), a[2] = {0, 5}, b[2] = {0, 6}, c[2] = {0, 7};
    global int* targets[2] = {out, other};
    int* sources[3] = {a, b, c};
    targets[i % 2][i] = sources[i % 3][1];
}

//! launch through_integers global=45
//! expect out = i
kernel void through_integers(global int* out) {
    *(global int*)(((ulong)out + 4 * get_global_id(0) + 3) & ~3UL) = get_global_id(0);
}

//! launch huge global=3 one-lane
//! arg out int[3]
//! expect out = 9 + i
kernel void huge(global int* out, int n) {
    int i = get_global_id(0), cells[1 << 20];
    cells[n * 100000 + i] = n + i;
    out[i] = cells[900000 + i] + cells[i];
}

// Row `n` of Pascal's triangle, scaled, in two arrays that change roles. The last read is out of bounds in both.
//! launch swapped_rows global=45
//! arg out int[45]
//! expect out = i * [1, 9, 36, 84, 126, 126, 84, 36, 9, 1, 0, 0, 0][i % 13]
//! report which has 12 elements, by work-item (12, 0, 0)
kernel void swapped_rows(global int* out, int n) {
    int i = get_global_id(0), first[12] = {i}, second[12] = {i};
    int *from = first, *to = second;
    for (int row = 1; row <= n; row++) {
        for (int k = 1; k <= row; k++) to[k] = from[k - 1] + from[k];
        int* swapped = from; from = to; to = swapped;
    }
    out[i] = from[i % 13];
}

//! launch aligned global=40 local=40
//! arg out int[40] = 1
//! expect out = 0
kernel void aligned(global int* out) {
    char small[3];
    long16 large;
    out[get_global_id(0)] = (ulong)small;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = (ulong)&large % 128;
}

// Loops that are unrolled for the sake of their arrays.
kernel void squares_a_matrix(global const int* in, global int* out) {
    int id = get_global_id(0), a[4][4], product[4][4] = {0};
    for (int k = 0; k < 16; k++) a[k / 4][k % 4] = in[id + k];
    for (int row = 0; row < 4; row++)
        for (int column = 0; column <= 3; column++)
            for (int k = 0; k < 4; k++) product[row][column] += a[row][k] * a[k][column];
    out[id] = product[1][2] + product[3][3];
}
//! launch squares_a_matrix global=40
//! arg in int[55] = i
//! arg out int[40]
//! expect out = { let sum = 0; for k in 0..4 { sum += (i + 4 + k) * (i + 4 * k + 2) + (i + 12 + k) * (i + 4 * k + 3) } sum }

// All lanes build one table alike, and share a copy of it. The table is large enough to be cleared lazily.
//! launch shared_table global=100
//! arg data int[100] = 3 * i
//! arg n int = 90
//! expect data = if i >= 90 { 3 * i } else if i < 30 { 9 * i * i + 4 } else { 4 }
//! report read of table[201]
kernel void shared_table(global int* data, int n) {
    int i = get_global_id(0), table[200];
    if (i >= n) return;
    for (int k = 0; k < n; k++) table[k] = k * k;
    data[i] = table[data[i]] + table[n - 88];
}

// The same values, which only some lanes store.
//! launch missed_table global=100
//! arg data int[100] = i % 10
//! expect data = i % 2 * (i % 10 + 1)
kernel void missed_table(global int* data, int n) {
    int i = get_global_id(0), table[100];
    if (i & 1)
        for (int k = 0; k < n; k++) table[k] = k + 1;
    data[i] = table[data[i]];
}
