//! stage planned
//! speculation always
// The loop counts through the lanes' ids, so a guard that `j` misses them is sure to fail.
kernel void k(global int* out, global const int* in, int n) {
    int i = get_global_id(0), sum = 0;
    for (int j = 0; j < n; j++)
        if (i != j) sum += in[j];
    out[i] = sum;
}
// CHECK: loop to
// CHECK-NOT: guard
// CHECK: ; divergent
// CHECK: general version:
