//! stage planned
//! lanes 1
// A work-item that returns has work all the same.
kernel void k(global const int* is_due, global int* out, global int* seen) {
    int i = get_global_id(0);
    seen[i] = 1;
    if (is_due[i]) out[i] = i;
}
// CHECK-NOT: filter:
// CHECK: general version
