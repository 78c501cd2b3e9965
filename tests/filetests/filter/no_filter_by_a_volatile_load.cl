//! stage planned
//! lanes 1
// A volatile load is made once, and in its turn.
kernel void k(volatile global const int* is_due, global int* out) {
    int i = get_global_id(0);
    if (is_due[i]) out[i] = i;
}
// CHECK-NOT: filter:
// CHECK: general version
