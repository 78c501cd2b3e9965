//! stage planned
// The inner branch splits the lanes again, so its side needs a mask of its own, and lanes wait at two places. Where
// its sides meet, the outer mask holds again.
kernel void k(global int* a, global int* b) {
    int i = get_global_id(0);
    if (a[i]) {
        if (b[i]) b[i] = 2;
        a[i] = 1;
    }
}
// CHECK: ; divergent
// CHECK-NEXT: $(outer=$B): $(= *); own mask
// CHECK: ; divergent
// CHECK-NEXT: ; own mask; skipped if empty; others wait at $(inner_join=$B), $B
// CHECK: $inner_join: $(= *); mask of $outer; others wait
