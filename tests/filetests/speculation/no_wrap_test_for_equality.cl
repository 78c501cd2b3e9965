//! stage planned
//! speculation always
// Equality is the same whether the lanes are read as signed or as unsigned, so wrapping makes no difference to it.
kernel void k(global int* out, int offset, int n) {
    int i = get_global_id(0);
    if (i + offset != n) out[i] = 1;
}
// CHECK: guard: $V misses $V
// CHECK-NOT: does not wrap
