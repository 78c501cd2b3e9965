//! stage transformed
//! safety sanitize
//! local 64
// The load may race with what comes before the barrier, and the store with what comes after.
kernel void k(global int* counts, global const int* keys) {
    int key = keys[get_global_id(0)], old = counts[key]; barrier(CLK_GLOBAL_MEM_FENCE); counts[key] = old + 1;
}
// CHECK: effect: Read
// CHECK: is_update: false
