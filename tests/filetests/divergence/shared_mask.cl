//! stage planned
// A uniform branch within a divergent one stays a branch, and its side has the mask of the block before it.
kernel void k(global int* a, global int* b, int mode) {
    int i = get_global_id(0);
    if (a[i]) {
        a[i] = 1;
        if (mode) b[i] = 2;
    }
}
// CHECK: ; divergent
// CHECK-NEXT: $(outer=$B): $(= *); own mask
// CHECK-NOT: divergent
// CHECK: ; mask of $outer; others wait
// CHECK-NEXT: store global b
