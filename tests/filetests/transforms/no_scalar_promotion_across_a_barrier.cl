//! stage transformed
// Another work-item may look at the sum after the barrier.
kernel void k(global int* sums, int n) {
    int i = get_global_id(0);
    for (int j = 0; j < n; j++) { sums[i] += j; barrier(CLK_GLOBAL_MEM_FENCE); }
}
// CHECK: loop to
// CHECK: store global sums
// CHECK: repeat
