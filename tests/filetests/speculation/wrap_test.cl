//! stage planned
//! speculation always
// A sum may wrap between the first lane and the last, so a guard on an ordered comparison tests that too.
kernel void k(global int* out, int offset, int n) {
    int i = get_global_id(0);
    if (i + offset < n) out[i] = 1;
}
// CHECK: $(sum=$V): i32 = add
// CHECK: guard: $sum misses $V, $sum does not wrap
