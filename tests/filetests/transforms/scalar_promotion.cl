//! stage transformed
// A sum in memory that nothing else in its loop can reach is loaded before the loop, and stored after it.
kernel void k(global int* sums, global const int* in, int n) {
    int i = get_global_id(0);
    for (int j = 0; j < n; j++) sums[i] += in[j];
}
// CHECK: load global sums
// CHECK: loop to
// CHECK-NOT: global sums
// CHECK: repeat
// CHECK: store global sums
