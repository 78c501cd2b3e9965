//! stage planned
// A branch that all lanes take alike stays a branch: no block needs a mask or a test, and no lane waits.
kernel void k(global int* a, global int* b, global int* c, int mode) {
    int i = get_global_id(0);
    if (mode) a[i] = 1; else b[0] = 2, b[1] = 3;
    c[i] = 0;
}
// CHECK: branch
// CHECK-NOT: $(=divergent|own mask|skipped|others wait)
// CHECK: return
