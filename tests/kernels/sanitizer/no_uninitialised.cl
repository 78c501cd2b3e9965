// What has unset bits, and is no error.

typedef struct { char tag; int size; short spare; } Entry;

Entry entry_for(int i) {
    Entry entry;
    entry.tag = 1;
    entry.size = i;
    return entry;
}

//! launch padding global=64 local=64 sanitize
//! arg entries int[384] unset
//! arg out int[64] unset
//! expect out = 1 + (i ^ 1)
kernel void padding(global Entry* entries, global int* out) {
    local Entry t[64];
    int i = get_global_id(0);
    t[i] = entry_for(i);
    barrier(CLK_LOCAL_MEM_FENCE);
    entries[i] = t[i ^ 1];
    entries[64 + i] = entries[i];
    Entry copy = entries[64 + i];
    out[i] = copy.tag + copy.size;
}

//! launch unused_w global=64 sanitize
//! expect out = 3 * i
kernel void unused_w(global int* out) {
    int4 divisors;
    float4 v;
    v.xyz = get_global_id(0);
    divisors.xyz = 1;
    int4 whole = convert_int4(fmax(v, cos(v) - 1)) / divisors;
    out[get_global_id(0)] = whole.x + whole.y + whole.z;
}

//! launch three_components global=16 sanitize
//! expect out = if i % 4 == 3 { () } else { 2 }
kernel void three_components(global int3* out) {
    int3 v;
    v.x = 2;
    v.y = 2;
    v.z = 2;
    out[get_global_id(0)] = v;
}

//! launch two_components global=16 sanitize
//! expect out = if i % 4 < 2 { 5 } else { () }
kernel void two_components(global int4* out) { out[get_global_id(0)].xy = 5; }

//! launch not_chosen global=64 sanitize
//! expect out = 3 * (i % 2)
kernel void not_chosen(global int* out) {
    int i = get_global_id(0), odd = i % 2, x, y;
    float z;
    if (odd) x = y = z = 1;
    out[i] = (odd ? x : 0) + select(0, y, odd) + (odd && z > 0);
}

//! launch packed global=64 sanitize
//! expect out = if i < 9 { 1 } else { 0 }
kernel void packed(global int* out) {
    union { long whole; int half_[2]; uchar bytes[8]; } both;
    both.half_[1] = get_global_id(0);
    both.bytes[0] = 1;
    if ((both.whole & 1) && (both.whole >> 32) < 9) out[get_global_id(0)] = 1;
    else out[get_global_id(0)] = 0;
}

//! launch start_of_an_array global=64 sanitize
//! expect out = i % 8
kernel void start_of_an_array(global int* out) {
    int stack[200], i = get_global_id(0), top = 0, sum = 0;
    while (top < i % 8) stack[top++] = 1;
    while (top > 0) sum += stack[--top];
    out[i] = sum;
}

//! launch chosen_array global=64 sanitize
//! expect out = i
kernel void chosen_array(global int* out) {
    int even[9], odd[9], i = get_global_id(0), *chosen;
    if (i % 2) chosen = odd;
    else chosen = even;
    chosen[i % 9] = i;
    out[i] = i % 2 ? odd[i % 9] : even[i % 9];
}

//! launch set_by_exchange global=64 sanitize
//! expect out = 3
kernel void set_by_exchange(global int* out) {
    atomic_xchg(out + get_global_id(0), 2);
    atomic_inc(out + get_global_id(0));
}
