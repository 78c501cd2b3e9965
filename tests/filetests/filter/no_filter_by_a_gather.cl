//! stage planned
//! lanes 1
// A load for each lane would cost as much as it saves.
kernel void k(global const int* is_due, global int* out, global const int* order) {
    int i = get_global_id(0);
    if (is_due[order[i]]) out[i] = i;
}
// CHECK-NOT: filter:
// CHECK: general version
