//! stage planned
//! lanes 1
// Neither side of the branch just returns.
kernel void k(global const int* is_due, global int* out, global int* seen) {
    int i = get_global_id(0);
    if (is_due[i]) out[i] = i;
    seen[i] = 1;
}
// CHECK-NOT: filter:
// CHECK: general version
