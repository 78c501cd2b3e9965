// Uses of uninitialised values that the sanitizer must find.

//! launch accumulator global=64 sanitize
//! arg in int[64] = 1
//! arg out int[64] unset
//! report accumulator, line 11: stores an uninitialised value, from sum, in work-item (0, 0, 0)
//! fails
kernel void accumulator(global const int* in, global int* out) {
    int sum;
    for (int k = 0; k < 4; k++) sum += in[k];
    out[get_global_id(0)] = sum;
}

//! launch histogram global=64 sanitize
//! report line 20: stores an uninitialised value, from h[1]
//! fails
kernel void histogram(global const int* in, global int* out) {
    int h[4];
    for (int k = 0; k < 4; k++) h[in[k] & 3]++;
    out[get_global_id(0)] = h[1];
}

//! launch member global=64 sanitize
//! report line 29: stores an uninitialised value, from pair
//! fails
kernel void member(global const int* in, global int* out) {
    struct { short low, high; } pair;
    pair.low = in[0];
    out[get_global_id(0)] = pair.high;
}

//! launch component global=16 sanitize
//! report line 38: stores an uninitialised value, from v
//! fails
kernel void component(global const int* in, global float4* out) {
    float4 v;
    v.xyw = in[0];
    out[get_global_id(0)] = 2 * v;
}

//! launch on_one_path global=64 sanitize
//! report line 47: branches on an uninitialised value, from limit, in work-item (37, 0, 0)
//! fails
kernel void on_one_path(global const int* in, global int* out) {
    int i = get_global_id(0), limit;
    if (i != 37) limit = in[i];
    if (limit > 0) out[i] = 1;
}

//! launch index global=64 sanitize
//! report line 55: takes an address from an uninitialised value, from at
//! fails
kernel void index(global const int* in, global int* out) {
    int at;
    out[get_global_id(0)] = in[at];
}

//! launch printed global=1 sanitize
//! report line 64: prints an uninitialised value, from x
//! prints 0
//! fails
kernel void printed() {
    float x;
    printf("%g\n", sin(x));
}

//! launch counter global=64 local=32 sanitize
//! report line 72: makes an atomic update with an uninitialised value, from n[0], in work-item (0, 0, 0)
//! fails
kernel void counter(global const int* in, global int* out) {
    local int n[1];
    atomic_add(n, in[get_global_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) out[get_group_id(0)] = n[0];
}

// What the group before has left does not count.
//! launch halo global=64 local=32 sanitize
//! arg t local 132
//! report line 87: stores an uninitialised value, from t[32], in work-item (63, 0, 0)
//! fails
kernel void halo(global int* out, local int* t) {
    int i = get_global_id(0), l = get_local_id(0);
    t[l] = 1;
    if (i == 0) t[32] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = t[l + 1];
}

//! launch scale global=64 sanitize
//! arg in int[64] unset
//! report scale, line 94: stores an uninitialised value, from in[0], in work-item (0, 0, 0); nothing has written to that buffer, which may lack a putWriteBuffer
//! fails
kernel void scale(global const int* in, global int* out) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }

//! launch staged global=64 local=64 sanitize
//! report from t[1], in work-item (0, 0, 0); nothing has written to in, which may lack a putWriteBuffer
//! fails
kernel void staged(global const int* in, global int* out) {
    local int t[64];
    t[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = t[get_local_id(0) ^ 1];
}

//! launch adds_up global=64 sanitize
//! report line 109: stores an uninitialised value, from out[0]
//! fails
kernel void adds_up(global int* out) { out[get_global_id(0)] += 1; }

//! launch global_counter global=64 sanitize
//! report line 114: makes an atomic update with an uninitialised value, from out[3]
//! fails
kernel void global_counter(global int* out) { atomic_inc(out + 3); }

typedef struct { char tag; long size; } Entry;

// The struct may be copied, and keeps its hole.
//! launch copied_hole global=4 sanitize
//! report line 127: branches on an uninitialised value, from out[0]
//! fails
kernel void copied_hole(global Entry* out, global int* in) {
    Entry entry;
    entry.tag = 1;
    out[get_global_id(0)] = entry;
    in[get_global_id(0)] = out[get_global_id(0)].tag;
    if (out[get_global_id(0)].size) in[get_global_id(0)] = 2;
}

//! launch two_inputs global=64 local=64 sanitize
//! report nothing has written to out or in, which may lack a putWriteBuffer
//! fails
kernel void two_inputs(global int* out, global const int* in) {
    local int t[64];
    t[get_local_id(0)] = in[get_global_id(0)] + out[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = t[get_local_id(0) ^ 1];
}
