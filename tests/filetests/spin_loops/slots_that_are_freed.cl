//! stage transformed
// These slots are given back, so a work-item that finds all of them taken waits for another.
kernel void k(volatile global int* table, global const int* keys) {
    int key = keys[get_global_id(0)], slot = key & 1023;
    while (atomic_cmpxchg(table + slot, 0, key) != 0) slot = (slot + 1) & 1023;
    table[slot] = 0;
}
// CHECK: loop to
// CHECK: yield
// CHECK: repeat
