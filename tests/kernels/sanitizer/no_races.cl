// What looks like a data race, and is none.

//! launch same_value global=256 local=64 sanitize
//! arg out int[256]
//! expect out = if i == 0 { 7 } else { 0 }
kernel void same_value(global int* out) {
    local int found;
    if (get_local_id(0) == 0) found = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) % 3 == 1) found = 7;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[0] = found;
}

//! launch neighbouring_bytes global=32,32 sanitize
//! expect out = 0x01010101
kernel void neighbouring_bytes(global uchar* out) { out[get_global_id(1) * 32 + get_global_id(0)] += 1; }

//! launch one_component_each global=256 sanitize
//! expect out = i
kernel void one_component_each(global int4* out) {
    int i = get_global_id(0);
    if (i % 4 == 0) out[i / 4].x = i;
    if (i % 4 == 1) out[i / 4].y = i;
    if (i % 4 == 2) out[i / 4].z = i;
    if (i % 4 == 3) out[i / 4].w = i;
}

//! launch global_fence global=256 local=64 sanitize
//! expect out = i ^ 1
kernel void global_fence(global int* out) {
    int i = get_global_id(0);
    out[i] = i;
    barrier(CLK_GLOBAL_MEM_FENCE);
    int other = out[i ^ 1];
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[i] = other;
}

//! launch lock global=128 local=32 sanitize
//! arg sync int[2]
//! expect out = if i == 0 { 128 } else { 0 }
kernel void lock(global int* sync, global int* out) {
    while (*(volatile global int*)sync != 0 || atomic_cmpxchg(sync, 0, 1) != 0) {}
    out[0] += 1;
    atomic_xchg(sync, 0);
}

//! launch tickets global=64 local=32 sanitize
//! expect out = if i == 0 { 64 } else { 0 }
kernel void tickets(global int* sync, global int* out) {
    int ticket = atomic_inc(sync);
    while (atomic_add(sync + 1, 0) != ticket) {}
    out[0] += 1;
    atomic_inc(sync + 1);
}

//! launch last_group global=128 local=32 sanitize
//! expect out = if i < 128 { 1 } else if i < 160 { 4 } else { 0 }
//! expect sync = 0
kernel void last_group(global int* sync, global int* out) {
    local int is_last;
    int l = get_local_id(0);
    out[get_global_id(0)] = 1;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0) is_last = atomic_inc(sync) == 3;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_last) out[128 + l] = out[l] + out[32 + l] + out[64 + l] + out[96 + l];
    if (is_last && l == 0) *sync = 0;
}

//! launch float_sum global=256 sanitize
//! arg sum float[1]
//! expect sum = 256
kernel void float_sum(global float* sum) {
    for (int seen = as_int(*sum), was; (was = atomic_cmpxchg((global int*)sum, seen, as_int(as_float(seen) + 1))) != seen;)
        seen = was;
}

//! launch awaited global=256 local=64 sanitize
//! arg in int[256] = i
//! expect out = i ^ 1
kernel void awaited(global const int* in, global int* out) {
    local int t[64], swapped[64];
    int l = get_local_id(0), first = 64 * get_group_id(0);
    event_t copy = async_work_group_copy(t, in + first, 64, 0);
    wait_group_events(1, &copy);
    swapped[l] = t[l ^ 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    copy = async_work_group_copy(out + first, swapped, 64, 0);
    wait_group_events(1, &copy);
}
