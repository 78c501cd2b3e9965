//! stage planned
//! lanes 1
//! speculation if it pays
// One lane has no guards, and a single check is not worth a second version.
kernel void k(global int* out, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = 1;
}
// CHECK-NOT: speculat$()
// CHECK: general version:
