//! stage assembly
//! cpu neoverse-n1
// A lane that would change nothing only takes part in a plain load, so fences stand for its order.
kernel void k(global int* lowest, global int* out) {
    int i = get_global_id(0);
    out[i] = atomic_min(lowest + (i * i & 1023), i);
}
// CHECK: dmb$(=\s+)ish
// CHECK: dmb$(=\s+)ishld
