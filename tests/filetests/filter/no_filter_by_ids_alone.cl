//! stage planned
//! lanes 1
// The processor predicts a test that no data decides.
kernel void k(global const int* is_due, global int* out, int n) {
    int i = get_global_id(0);
    if (i < n && *is_due) out[i] = i;
}
// CHECK-NOT: filter:
// CHECK: general version
