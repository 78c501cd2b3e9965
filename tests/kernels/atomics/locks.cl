// Each work-item takes a lock, and adds 1 to a counter with plain accesses.
#define LOCK(name) kernel void name(volatile global int* s, volatile global int* count)

//! launch test_then_swap global=1024 local=64 one-lane
//! arg s int[8]
//! arg count int[1]
//! expect count = 1024
//! launch test_then_swap global=1024 local=64 one-lane strict
//! expect count = 1024
//! launch test_then_swap global=1024 one-lane
//! expect count = 1024
LOCK(test_then_swap) {
    for (;;) {
        int seen = *s;
        if (seen == 0 && atomic_cmpxchg(s, seen, 1) == seen) break;
    }
    ++*count;
    *s = 0;
}

//! launch lock_bit global=1024 local=64 one-lane
//! expect count = 1024
LOCK(lock_bit) {
    int seen;
    do seen = *s & ~1; while (atomic_cmpxchg(s, seen, seen | 1) != seen);
    ++*count;
    atomic_xchg(s, seen + 2);
}

//! launch version global=1024 local=64 one-lane
//! expect count = 1024
LOCK(version) {
    int seen;
    do {
        while ((seen = atomic_or(s, 0)) & 1) {}
    } while (atomic_cmpxchg(s, seen, seen + 1) != seen);
    ++*count;
    atomic_inc(s);
}

// The swap succeeds without taking the lock.
//! launch idle_swap global=1024 local=64 one-lane
//! expect count = 1024
LOCK(idle_swap) {
    int seen;
    do seen = *s; while (atomic_cmpxchg(s, seen, 1) != seen | seen);
    ++*count;
    atomic_xchg(s, 0);
}

//! launch tickets global=256 local=64 one-lane
//! expect count = 256
LOCK(tickets) {
    int ticket = atomic_inc(s);
    while (s[1] != ticket) {}
    ++*count;
    atomic_inc(s + 1);
}

//! launch semaphore global=1024 local=64 one-lane
//! expect count = 1024
LOCK(semaphore) {
    int holders = atomic_inc(s);
    while (holders > 0) {
        atomic_dec(s);
        holders = atomic_inc(s);
    }
    ++*count;
    atomic_dec(s);
}

// In lock-step, all would take their left fork and put it back for ever.
//! launch philosophers global=1024 local=64 one-lane
//! expect count = 1024
LOCK(philosophers) {
    int left = get_global_id(0) % 4, right = (left + 1) % 4;
    for (bool has_eaten = false; !has_eaten;) {
        if (atomic_xchg(s + left, 1)) continue;
        if (!atomic_xchg(s + right, 1)) {
            atomic_inc(count);
            has_eaten = true;
            atomic_xchg(s + right, 0);
        }
        atomic_xchg(s + left, 0);
    }
}

//! launch free_slot global=1024 local=64 one-lane
//! expect count = 1024
LOCK(free_slot) {
    int slot = 0;
    while (atomic_cmpxchg(s + slot, 0, 1) != 0) slot = (slot + 1) % 3;
    atomic_inc(count);
    atomic_cmpxchg(s + slot, 1, 0);
}

//! launch limited_tries global=1024 local=64 one-lane
//! expect count = 1024
LOCK(limited_tries) {
    for (uint tries = 0; tries < UINT_MAX; tries++) {
        if (atomic_xchg(s, 1) == 0) {
            ++*count;
            atomic_xchg(s, 0);
            return;
        }
    }
}

// What the poll has found reaches the loop's test only through a branch and through memory.
//! launch by_way_of_memory global=1024 local=64 one-lane
//! expect count = 1024
LOCK(by_way_of_memory) {
    int held[4] = {0}, own = get_global_id(0) % 4;
    while (!held[get_global_id(0) & 3 | s[7]]) {
        if (atomic_xchg(s, 1) == 0) held[own] = 1;
    }
    ++*count;
    atomic_xchg(s, 0);
}

//! launch busy_state global=1024 local=64 one-lane
//! arg s int[512]
//! expect count = 1024
LOCK(busy_state) {
    int key = get_global_id(0) / 8 + 1, slot = key * 31 % 256;
    for (;;) {
        int state = atomic_cmpxchg(s + slot, 0, 1);
        if (state == 0) {
            s[256 + slot] = key;
            atomic_xchg(s + slot, 2);
            break;
        }
        if (state == 2) {
            if (s[256 + slot] == key) break;
            slot = (slot + 1) % 256;
        }
    }
    atomic_inc(count);
}

// Each waits for the one after it.
//! launch backwards global=200 local=100 one-lane
//! arg turns int[2]
//! arg order int[200]
//! expect order = 99 - i % 100
kernel void backwards(volatile global int* turns, global int* order) {
    volatile global int* turn = turns + get_group_id(0);
    while (*turn != get_local_size(0) - 1 - get_local_id(0)) {}
    order[get_global_id(0)] = atomic_inc(turn);
}

// This one never asks for its group, and reads its flag with a plain load.
//! launch from_the_last global=64 local=64 one-lane
//! arg flag int[1]
//! arg order int[64]
//! expect order = 7
kernel void from_the_last(global int* flag, global int* order) {
    if (get_global_id(0) == 63) atomic_xchg(flag, 7);
    while (*flag == 0) mem_fence(CLK_GLOBAL_MEM_FENCE);
    order[get_global_id(0)] = *flag;
}

// No work-item may leave a barrier while another still spins.
//! launch between_barriers global=8,16 local=4,8 one-lane
//! arg order int[128]
//! expect order = 96
//! launch between_barriers global=16,8 local=16,2 one-lane strict
//! expect order = 96
kernel void between_barriers(global int* order) {
    volatile local int turn;
    int own = get_local_id(1) * get_local_size(0) + get_local_id(0), sum = 0;
    for (int round = 0; round < 3; round++) {
        if (own == 0) turn = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        while (atomic_cmpxchg(&turn, 31 - own, 32 - own) != 31 - own) {}
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += turn;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    order[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}
