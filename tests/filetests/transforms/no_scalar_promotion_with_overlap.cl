//! stage transformed
//! buffers overlap
// `in[j]` may be the sum itself, so each iteration must store it.
kernel void k(global int* sums, global const int* in, int n) {
    int i = get_global_id(0);
    for (int j = 0; j < n; j++) sums[i] += in[j];
}
// CHECK: loop to
// CHECK: store global sums
// CHECK: repeat
