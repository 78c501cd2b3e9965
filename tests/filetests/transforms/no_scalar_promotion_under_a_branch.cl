//! stage transformed
// A sum that is never added to must not be touched at all.
kernel void k(global int* sums, int n) {
    int i = get_global_id(0);
    for (int j = 0; j < n; j++) if (j % n == i) sums[i] += j;
}
// CHECK: loop to
// CHECK: store global sums
// CHECK: repeat
