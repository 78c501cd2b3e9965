//! options -cl-std=CL3.0
//! fn sum(first, last) { (first + last) * (last - first + 1) / 2 }

// The last sub-group has 16 members.
//! launch ids global=80 local=80
//! arg out long[80]
//! expect out = 3000000 + i / 32 * 10000 + i % 32 * 100 + if i < 64 { 32 } else { 16 }
//! launch ids global=5,16 local=5,16
//! expect out = 3000000 + i / 32 * 10000 + i % 32 * 100 + if i < 64 { 32 } else { 16 }
kernel void ids(global long* out) {
    out[get_local_linear_id()] =
        get_num_sub_groups() * 1000000 + get_sub_group_id() * 10000 + get_sub_group_local_id() * 100 + get_sub_group_size();
}

//! launch sums global=80 local=80
//! arg before float[80]
//! expect out = sum(i / 32 * 32, min(i / 32 * 32 + 31, 79)) * 1000 - i
//! expect before = sum(i / 32 * 32, i - 1)
kernel void sums(global long* out, global float* before) {
    long i = get_global_id(0);
    out[i] = sub_group_reduce_add(i) * 1000 + sub_group_scan_inclusive_min((char)-i);
    before[i] = sub_group_scan_exclusive_add((float)i);
}

//! launch shuffles global=64 local=64
//! arg out long[64]
//! arg picks int[64] = 7 * i % 32
//! expect out = (sum(i / 32 * 32, i / 32 * 32 + 31) * 100 + i / 32 * 32 + 7 * i % 32) * 100 + i / 32 * 32 + 14
kernel void shuffles(global long* out, global const int* picks) {
    int i = get_global_id(0), sum = i;
    for (int bit = get_sub_group_size() / 2; bit > 0; bit /= 2) sum += sub_group_shuffle_xor(sum, bit);
    out[i] = (sum * 100L + sub_group_shuffle(i, picks[i])) * 100 + sub_group_broadcast((int2)(0, i), picks[2]).y;
}

// Only the lanes that take the branch take part.
//! launch votes global=32 local=32
//! arg out long[32]
//! expect out = if i % 3 == 1 { 0x10410410 * 1000 + (i + 1) / 6 * 100 + 10 + if i == 1 { 1 } else { 0 } } else { 0 }
kernel void votes(global long* out) {
    int i = get_global_id(0);
    if (i % 3 != 1) return;
    uint4 even = sub_group_ballot(i % 2 == 0);
    out[i] = even.x * 1000L + sub_group_ballot_exclusive_scan(even) * 100 + sub_group_broadcast_first(i) * 10 + sub_group_elect();
}

// A ballot has 32 bits in a smaller sub-group too, and a signalling NaN stays one.
//! launch bits global=10 local=10
//! arg out long[10] = 0x7c01 + i
//! expect out = 0x7c04 * 10000 + 17 * 100 + 30
kernel void bits(global long* out) {
    long own = out[get_global_id(0)];
    uint4 ballot = (uint4)(0x7fffc000 + own / 0x8000);
    long moved = as_short(sub_group_broadcast(as_half((short)own), 3));
    out[get_global_id(0)] = moved * 10000 + sub_group_ballot_bit_count(ballot) * 100 + sub_group_ballot_find_msb(ballot);
}

// One sub-group waits for another.
//! launch waits global=64 local=64
//! arg flag int[1]
//! arg out long[64]
//! expect out = 2016 - 496
kernel void waits(global long* out, global atomic_int* flag) {
    int sum = sub_group_reduce_add((int)get_local_id(0));
    if (get_sub_group_id() == 1) atomic_store(flag, sum);
    while (atomic_load(flag) == 0) {}
    out[get_global_id(0)] = atomic_load(flag);
}

//! launch exchange global=64 local=64 sanitize
//! arg far int = 31
//! expect out = i ^ 31
//! launch exchange global=64 local=64 sanitize
//! arg far int = 32
//! report data race on t[0]
//! report stores an uninitialised value, from t[32]
//! fails
kernel void exchange(global long* out, int far) {
    local int t[64];
    t[get_local_id(0)] = get_local_id(0);
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = t[get_local_id(0) ^ far];
}

//! launch sums_unset global=32 local=32 sanitize
//! report stores an uninitialised value, from x, in work-item (5, 0, 0)
//! fails
kernel void sums_unset(global long* out) {
    int x;
    if (get_local_id(0) != 5) x = 1;
    out[get_global_id(0)] = sub_group_scan_inclusive_add(x);
}
