//! stage planned
// Two widths keep the array from being interleaved. Even a shared index is then a scatter, which keeps its check.
kernel void k(global int* data, int n) {
    int i = get_global_id(0), stack[100];
    for (int depth = 0; depth < n; depth++) stack[depth] = i * depth;
    data[i] = ((char*)stack)[data[i]];
}
// CHECK-NOT: versioned
// CHECK: store private stack
// CHECK-SAME: ; across copies, checked
