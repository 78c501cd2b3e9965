//! stage planned
//! speculation always
//! global 8589934592
// In a launch whose ids don't fit an `int`, even the id may wrap once it is narrowed to one.
kernel void k(global int* out, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = 1;
}
// CHECK: $(i=$V): i32 = trunc
// CHECK: guard: $i misses $V, $i does not wrap
