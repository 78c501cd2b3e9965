//! stage planned
//! lanes 1
// Nothing in this loop waits for an element, so the processor overlaps the misses by itself.
kernel void k(global const int* edges, global const int* weights, global int* sums, int n) {
    int sum = 0;
    for (int k = 0; k < n; k++) sum += weights[edges[k]];
    sums[get_global_id(0)] = sum;
}
// CHECK: load global edges
// CHECK-SAME: hoisted
// CHECK-NOT: prefetch
