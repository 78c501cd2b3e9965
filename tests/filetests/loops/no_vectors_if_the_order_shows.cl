//! stage planned
//! lanes 1
// A float sum rounds differently in another order, and a running sum is stored in each iteration.
kernel void k(global float* reals, global int* counts, int n) {
    float sum = 0;
    for (int k = 0; k < n; k++) sum += reals[k];
    int total = sum;
    for (int k = 0; k < n; k++) counts[k] = total += counts[k];
}
// CHECK: versioned
// CHECK-NOT: vectorized
// CHECK: versioned
// CHECK-NOT: vectorized
