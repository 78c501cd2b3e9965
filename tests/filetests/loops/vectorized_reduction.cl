//! stage planned
//! lanes 1
// On one lane, a loop over consecutive elements runs its iterations in vectors. Integers add up alike in any order.
kernel void k(global const int* rows, global int* sums, int n) {
    int i = get_global_id(0), sum = 0;
    for (int k = 0; k < n; k++) sum += rows[i * n + k];
    sums[i] = sum;
}
// CHECK: vectorized by $(=\d+) and $(=\d+) iterations; reduces $(sum=$V)
// CHECK: $sum: i32 = phi
