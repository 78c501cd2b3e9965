//! stage planned
//! speculation always
//! local 64
// A vector that bails out starts again, and would add twice. The first store's own check comes before it, and may
// bail out, but nothing behind it does.
kernel void k(global int* counts, global int* out, int n) {
    int i = get_local_id(0);
    counts[i] += 1;
    if (i < n) out[i] = 1;
}
// CHECK: speculative version
// CHECK: store global counts
// CHECK-SAME: else bail out
// CHECK-NOT: $(=guard|bail out)
// CHECK: general version:
