#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

// Slot 0 gets every key; slots 1 to 4 get a quarter each. The keys with the top bit set are the least only when signed.
//! fn key(i) { if i == 70 { 1 << 63 } else if i % 4 == 1 { -i } else { i + 3 } }
//! launch in_global global=200
//! arg keys long[200] = key(i)
//! arg signed_slots long[5] = (1 << 63) ^ -1
//! arg unsigned_slots ulong[5] = -1
//! expect signed_slots = [1 << 63, 3, -197, 1 << 63, 6]
//! expect unsigned_slots = [3, 3, -197, 5, 6]
//! launch in_local global=200 local=200
//! expect signed_slots = [1 << 63, 3, -197, 1 << 63, 6]
//! expect unsigned_slots = [3, 3, -197, 5, 6]
kernel void in_global(global const long* keys, volatile global long* signed_slots, volatile global ulong* unsigned_slots) {
    int i = get_global_id(0);
    atom_min(signed_slots, keys[i]);
    atom_min(signed_slots + 1 + i % 4, keys[i]);
    atom_min(unsigned_slots, (ulong)keys[i]);
    atom_min(unsigned_slots + 1 + i % 4, (ulong)keys[i]);
}

kernel void in_local(global const long* keys, global long* signed_slots, global ulong* unsigned_slots) {
    volatile local long with_sign[5];
    volatile local ulong without[5];
    int i = get_global_id(0);
    if (i < 5) { with_sign[i] = LONG_MAX; without[i] = ULONG_MAX; }
    barrier(CLK_LOCAL_MEM_FENCE);
    atom_min(with_sign, keys[i]);
    atom_min(with_sign + 1 + i % 4, keys[i]);
    atom_min(without, (ulong)keys[i]);
    atom_min(without + 1 + i % 4, (ulong)keys[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < 5) { signed_slots[i] = with_sign[i]; unsigned_slots[i] = without[i]; }
}

// In any serial order, the amounts by which the calls lower a slot add up to its whole fall.
//! launch returns_the_old_value global=4000
//! arg slots long[4] = 5000
//! arg fallen long[4]
//! expect slots = [1, 1, 3, 2]
//! expect fallen = [4999, 4999, 4997, 4998]
kernel void returns_the_old_value(volatile global long* slots, volatile global long* fallen) {
    int i = get_global_id(0), slot = 1 + i % 3;
    long key = 4000 - i;
    atom_add(fallen, max(atom_min(slots, key) - key, 0L));
    atom_add(fallen + slot, max(atom_min(slots + slot, key) - key, 0L));
}
