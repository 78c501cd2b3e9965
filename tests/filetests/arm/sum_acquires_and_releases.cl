//! stage assembly
//! cpu neoverse-n1
//! lanes 1
// Last-group counters count on the order.
kernel void k(global int* count, global int* out) {
    *out = atomic_inc(count);
}
// CHECK: ldaddal
