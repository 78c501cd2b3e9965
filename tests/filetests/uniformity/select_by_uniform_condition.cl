//! stage planned
// All lanes pick the same side, so a stride that both sides have is exact. If one side is uniform, the other's stride
// is a guess.
kernel void k(global int* a, global int* b, int mode, int n) {
    int i = get_global_id(0), local_i = get_local_id(0);
    a[i] = mode ? i : local_i;
    b[i] = mode ? i : n;
}
// CHECK: select $V, $V, $V $(= *); stride 1
// CHECK: store global a
// CHECK: select $V, $V, $V $(= *); likely stride 1
