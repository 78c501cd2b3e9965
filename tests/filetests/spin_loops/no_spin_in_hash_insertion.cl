//! stage transformed
// Each attempt moves on to another slot, and a slot that is taken never changes, so there is nothing to wait for.
kernel void k(volatile global int* table, global const int* keys) {
    int key = keys[get_global_id(0)], slot = key & 1023;
    while (atomic_cmpxchg(table + slot, 0, key) != 0) slot = (slot + 1) & 1023;
}
// CHECK: loop to
// CHECK-NOT: yield
// CHECK: repeat
