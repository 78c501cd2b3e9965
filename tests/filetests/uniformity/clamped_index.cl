//! stage planned
// An index that is clamped or reflected at an edge is left as it is in most vectors.
kernel void k(global int* a, global int* b, global uint* c, int n) {
    int i = get_global_id(0);
    a[i] = min(i, n);
    b[i] = abs(i - n);
    c[i] = sub_sat((uint)i, (uint)n);
}
// CHECK: smin $V, $V $(= *); likely stride 1
// CHECK: abs $V$(=.*); likely stride 1
// CHECK: usub.sat $V, $V $(= *); likely stride 1
