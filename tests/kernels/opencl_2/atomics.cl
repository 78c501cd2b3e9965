//! options -cl-std=CL3.0

//! launch minimum global=1000
//! arg cells long[4] = 1 << 40
//! expect cells = -(996 + i) * (1 << 33)
kernel void minimum(global atomic_long* cells) {
    long i = get_global_id(0);
    atomic_fetch_min_explicit(cells + i % 4, -(i << 33), memory_order_relaxed, memory_scope_device);
}

//! launch floats global=512 local=64
//! arg sums float[3] = [0, 0, 1000]
//! expect sums = [130816, 511, -448]
kernel void floats(global atomic_float* sums) {
    local atomic_float own;
    if (get_local_id(0) == 0) atomic_init(&own, 0);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add(&own, (float)get_global_id(0));
    atomic_fetch_max_explicit(sums + 1, (float)get_global_id(0), memory_order_relaxed);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        atomic_fetch_add(sums, atomic_load(&own));
        atomic_fetch_min(sums + 2, -(float)get_global_id(0));
    }
}

// These loops wait for no one, and so keep their lanes.
//! launch retries global=200
//! arg count int[1]
//! arg sums float[1]
//! expect count = 600
//! expect sums = 100
kernel void retries(global atomic_int* count, global atomic_float* sums) {
    int seen = atomic_load_explicit(count, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(count, &seen, seen + 3)) {}
    float sum = atomic_load(sums);
    while (!atomic_compare_exchange_strong(sums, &sum, sum + 0.5f)) {}
}

//! launch locked global=128 local=32 one-lane
//! arg count int[2]
//! expect count = [0, 128]
//! launch locked global=128 local=32 sanitize
//! expect count = [0, 128]
kernel void locked(global int* count) {
    global atomic_flag* lock = (global atomic_flag*)count;
    while (atomic_flag_test_and_set_explicit(lock, memory_order_acquire)) {}
    count[1]++;
    atomic_flag_clear_explicit(lock, memory_order_release);
}
