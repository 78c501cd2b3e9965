//! stage planned
// Trying each element of a short private array under a mask beats a gather or a scatter.
kernel void k(global int* data, int n) {
    int i = get_global_id(0), counts[6] = {0};
    for (int k = 0; k < n; k++) counts[data[i + k]]++;
    data[i] = counts[n];
}
// CHECK: loop to
// CHECK: load private counts
// CHECK-SAME: each of 6 rows
// CHECK: store private counts
// CHECK-SAME: each of 6 rows
