//! stage planned
//! lanes 8
// A vector already skips what none of its lanes runs.
kernel void k(global const int* is_due, global int* out) {
    int i = get_global_id(0);
    if (is_due[i]) out[i] = i;
}
// CHECK-NOT: filter:
// CHECK: general version
