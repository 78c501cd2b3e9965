//! stage planned
//! local 64
// Only an innermost loop in which no vector suspends is copied. That leaves the last of these three.
kernel void k(global int* data, int n) {
    int i = get_global_id(0);
    for (int k = 0; k < n; k++) {
        data[i + k] += 1;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    for (int y = 0; y < n; y++) {
        data[i + y] += 2;
        for (int x = 0; x < n; x++) data[i + x] += 3;
    }
}
// CHECK: loop to
// CHECK-NOT: versioned
// CHECK: barrier
// CHECK: loop to
// CHECK-NOT: versioned
// CHECK: loop to
// CHECK-SAME: versioned
