//! stage planned
// All lanes that go on build the same table. One copy serves them, and what is read at a uniform index is uniform.
kernel void k(global int* data, int n) {
    int i = get_global_id(0), table[64];
    if (i >= n) return;
    for (int k = 0; k < n; k++) table[k] = k * k;
    data[i] = table[n] * table[data[i]];
}
// CHECK: one copy for all lanes: table
// CHECK: $(read=$V): [1 x i32] = load private table
// CHECK-SAME: one place
// CHECK-NEXT: $read.0
// CHECK-SAME: ; uniform
