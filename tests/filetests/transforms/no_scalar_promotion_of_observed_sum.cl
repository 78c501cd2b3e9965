//! stage transformed
// Out of bounds, the sum reads as 0 each time, unlike a register. Its running value would show the difference.
kernel void k(global int* sums, global int* running, int n) {
    int i = get_global_id(0);
    for (int j = 0; j < n; j++) running[j] = sums[i] += j;
}
// CHECK: loop to
// CHECK: load global sums
// CHECK: store global sums
// CHECK: repeat
