//! stage planned
//! speculation always
// Guards and checks that need only ids and arguments are tested once for many vectors. That comes before any effect, so
// they may stand behind one. The check of an index from memory stays in each vector.
kernel void k(global int* counts, global const int* table, global int* out, int n) {
    int i = get_global_id(0);
    counts[i] += 1;
    if (i < n) out[i] = table[table[n]];
}
// CHECK: speculative version, with back-off, in stretches:
// CHECK: store global counts
// CHECK-SAME: hoisted
// CHECK: guard: $V misses $V, hoisted
// CHECK: load global table
// CHECK-SAME: one place, hoisted
// CHECK: load global table
// CHECK-SAME: one place, checked, else slow path
// CHECK: store global out
// CHECK-SAME: hoisted
// CHECK: general version:
// CHECK-NOT: hoisted
