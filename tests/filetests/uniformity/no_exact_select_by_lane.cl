//! stage planned
// Each lane picks for itself. An index that wraps around or is mirrored likely keeps its stride, and a choice between
// uniform values has none.
kernel void k(global int* wrapped, global int* mirrored, global int* picked, int n, int a, int b) {
    int i = get_global_id(0);
    wrapped[i] = i == 0 ? a : i - 1;
    mirrored[i] = i < n ? i : b - i;
    picked[i] = i < n ? a : b;
}
// CHECK: select $V, $V, $V $(= *); likely stride 1
// CHECK: store global wrapped
// CHECK: select $V, $V, $V $(= *); likely stride 1
// CHECK: store global mirrored
// CHECK: select $V, $V, $V $(= *); varying
