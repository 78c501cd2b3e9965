//! stage planned
// All lanes have one index into the private array, so its check is hoisted like any other.
kernel void k(global int* data, int n) {
    int i = get_global_id(0), stack[100];
    for (int depth = 0; depth < n; depth++) stack[depth] = i * depth;
    data[i] = stack[data[i]];
}
// CHECK: store private stack
// CHECK-SAME: ; fast copy: one row, hoisted
