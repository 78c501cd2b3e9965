//! launch tickets global=300
//! arg counters int[2] = [0, 600]
//! arg up int[300] = -1
//! arg down int[300]
//! expect counters = [200, 0]
//! expect up sorted = if i < 100 { -1 } else { i - 100 }
//! expect down sorted = 2 * i + 2
kernel void tickets(volatile global int* counters, global int* up, global int* down) {
    int i = get_global_id(0);
    if (i % 3) up[i] = atomic_inc(counters);
    down[i] = atomic_sub(counters + 1, 2);
}

//! launch swaps global=299
//! arg up int[300] = if i == 299 { 299 } else { 0 }
//! expect up sorted = i
kernel void swaps(volatile global int* up) {
    int i = get_global_id(0);
    up[i] = atomic_xchg(up + 299, i);
}

//! launch bitwise global=31
//! arg words uint[5] = [0, -1, 0, 0, -5]
//! expect words = [0x7fffffff, 0x80000000, 31, -1, 29]
kernel void bitwise(volatile global uint* words) {
    int i = get_global_id(0);
    atomic_or(words, 1u << i);
    atomic_and(words + 1, ~(1u << i));
    atomic_xor(words + 2, (uint)i);
    atomic_max(words + 3, (uint)(i - 1));
    atomic_max((volatile global int*)words + 4, i - 1);
}

//! launch histogram global=300 local=100
//! arg bins int[7]
//! expect bins = if i < 6 { 43 } else { 42 }
kernel void histogram(volatile global int* bins) {
    local int own[7];
    int lid = get_local_id(0);
    if (lid < 7) own[lid] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(own + get_global_id(0) % 7);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < 7) atomic_add(bins + lid, own[lid]);
}

//! launch retried_sum global=300
//! arg sums float[2]
//! expect sums = [22350, 22500]
kernel void retried_sum(volatile global float* sums) {
    volatile global int* sum = (volatile global int*)sums + get_global_id(0) % 2;
    int seen;
    do seen = *sum; while (atomic_cmpxchg(sum, seen, as_int(as_float(seen) + get_global_id(0))) != seen);
}

//! launch spin_lock global=300 one-lane
//! arg counters int[2]
//! expect counters = [0, 300]
kernel void spin_lock(volatile global int* counters) {
    while (atomic_cmpxchg(counters, 0, 1) != 0) {}
    counters[1]++;
    atomic_xchg(counters, 0);
}
