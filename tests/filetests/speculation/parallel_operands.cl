//! stage planned
//! speculation always
// Two values with one stride compare alike in all lanes, if neither wraps between the first lane and the last.
kernel void k(global int* out, int a, int b) {
    int i = get_global_id(0);
    if (i + a < i + b) out[i] = 1;
}
// CHECK: icmp slt $(left=$V), $(right=$V) $()
// CHECK-SAME: ; uniform; guard: $left is parallel to $right, $left does not wrap, $right does not wrap
