//! stage planned
//! lanes 1
// The store goes where the load went.
kernel void k(global const int* targets, global int* levels, int n) {
    for (int edge = 0; edge < n; edge++) {
        int target = targets[edge];
        if (levels[target] < 0) levels[target] = n;
    }
}
// CHECK: load global levels
// CHECK-SAME: prefetch
// CHECK: store global levels
// CHECK-NOT: prefetch
