//! stage transformed
// `sums[j]` may be the sum itself.
kernel void k(global int* sums, int n) {
    int i = get_global_id(0);
    for (int j = 0; j < n; j++) sums[i] += sums[j];
}
// CHECK: loop to
// CHECK: store global sums
// CHECK: repeat
