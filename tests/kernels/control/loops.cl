//! fn steps(n) { let count = 0; while n != 1 { n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 }; count += 1; } count }
//! launch collatz global=77
//! arg out int[77]
//! expect out = steps(i + 1)
kernel void collatz(global int* out) {
    int i = get_global_id(0), count = 0;
    for (int n = i + 1; n != 1; count++) n = n % 2 ? 3 * n + 1 : n / 2;
    out[i] = count;
}

// The counter is the same in all lanes inside the loop, and differs after it.
//! launch first_match global=77
//! arg keys int[20] = 4 * i
//! arg n int = 20
//! expect out = if i % 4 == 0 { i / 4 } else { 20 }
kernel void first_match(global int* out, global const int* keys, int n) {
    int k = 0;
    while (k < n && keys[k] != get_global_id(0)) k++;
    out[get_global_id(0)] = k;
}

//! fn escape(i) { let s = 0; for a in 0..i % 9 { if a == 2 { continue; } for b in 0..20 { s += a * b; if s > 4 * i { return -s; } if b == a + i % 3 { break; } } } s }
//! launch nested_exits global=77
//! expect out = escape(i)
kernel void nested_exits(global int* out, int n) {
    int i = get_global_id(0), sum = 0;
    for (int a = 0; a < i % 9; a++) {
        if (a == 2) continue;
        for (int b = 0; b < n; b++) {
            sum += a * b;
            if (sum > 4 * i) { out[i] = -sum; return; }
            if (b == a + i % 3) break;
        }
    }
    out[i] = sum;
}

//! fn tangle(i) { let x = i; let second = i % 2 == 1; loop { if !second { x += 3; if x > 90 { return x; } } x += x / 8; if x > 80 { return -x; } second = false; } }
//! launch irreducible global=77
//! expect out = tangle(i)
kernel void irreducible(global int* out) {
    int i = get_global_id(0), x = i;
    if (i % 2) goto second;
first:
    x += 3;
    if (x > 90) { out[i] = x; return; }
second:
    x += x / 8;
    if (x <= 80) goto first;
    out[i] = -x;
}

//! launch entry_loops_on_itself global=16
//! arg n int = 40
//! expect out = if i < 16 { 1 } else { 0 }
kernel void entry_loops_on_itself(global int* out, int n) {
    int fuel = 9;
    if ((get_global_size(0) & 6) != 0 && fuel-- > 0) goto third;
first:;
second:
    if (n > 0 && fuel-- > 0) goto first;
third:
    if (n > 0 && fuel-- > 0) goto second;
    out[get_global_id(0)] = 1;
}

//! launch grid_stride global=24
//! expect out = i % 24
kernel void grid_stride(global int* out) {
    for (size_t i = get_global_id(0); i < 77; i += get_global_size(0)) out[i] = get_global_id(0);
}

//! launch calls_a_kernel global=24
//! expect out = i % 24 + (if i < 24 { 1 } else { 0 })
kernel void calls_a_kernel(global int* out) {
    grid_stride(out);
    out[get_global_id(0)]++;
}
