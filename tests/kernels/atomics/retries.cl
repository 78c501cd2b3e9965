// These loops poll, but wait for no one. So none may cost its kernel its lanes.

void add_float(volatile global float* sum, float term) {
    union { uint bits; float value; } expected, found, next;
    found.value = *sum;
    do {
        expected.value = found.value;
        next.value = expected.value + term;
        found.bits = atomic_cmpxchg((volatile global uint*)sum, expected.bits, next.bits);
    } while (found.bits != expected.bits);
}

//! launch inside_a_loop global=300
//! arg sums float[2]
//! expect sums = [600, 300]
kernel void inside_a_loop(volatile global float* sums) {
    for (int k = 0; k < 100; k++) {
        if (k < 2 || get_global_id(0) > 999) {
            add_float(sums + k, 2 - k);
            if (get_global_id(0) + k > 999) break;
        }
    }
}

//! launch highest global=300
//! expect sums = [299, 0]
kernel void highest(volatile global float* sums) {
    float own = get_global_id(0), seen = *sums;
    while (own > seen) {
        float found = as_float(atomic_cmpxchg((volatile global int*)sums, as_int(seen), as_int(own)));
        if (found == seen) break;
        seen = found;
    }
}

//! launch wide global=300
//! arg total double[1]
//! expect total = 150
kernel void wide(volatile global double* total) {
    volatile global long* bits = (volatile global long*)total;
    for (;;) {
        long seen = atom_add(bits, 0);
        if (atom_cmpxchg(bits, seen, as_long(as_double(seen) + 0.5)) == seen) return;
    }
}

//! launch insert global=300
//! arg table int[128]
//! expect table sorted = max(i - 27, 0)
kernel void insert(volatile global int* table) {
    int key = get_global_id(0) / 3 + 1;
    for (int slot = key * 4 % 128;; slot = (slot + 1) % 128) {
        int found = atomic_cmpxchg(table + slot, 0, key);
        if (found == 0 || found == key) break;
    }
}

//! launch search_after_a_barrier global=128 local=64
//! arg table int[128]
//! expect table = i % 64
kernel void search_after_a_barrier(global int* table) {
    volatile local int keys[64];
    int own = get_local_id(0), at = 0;
    keys[own] = 3 * own;
    barrier(CLK_LOCAL_MEM_FENCE);
    while (keys[at] != 3 * own) at++;
    table[get_global_id(0)] = at;
}

//! launch until_settled global=128 local=64
//! expect table = 63
kernel void until_settled(global int* table) {
    volatile local int changed;
    int rounds = -1;
    do {
        barrier(CLK_LOCAL_MEM_FENCE);
        changed = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (++rounds < get_local_id(0)) changed = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (changed);
    table[get_global_id(0)] = rounds;
}
